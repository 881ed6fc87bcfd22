import { z } from 'zod';
import type { Session } from '../session.ts';
import { type ExportResult, SHARE_FORMATS, type SharePreview } from '../sharing.ts';
import { callerEnv, folder, group, session, title } from './fields.ts';
import { returns } from './operation.ts';

export const sharingOperations = {
  'share.export': returns<ExportResult>()(
    z.object({
      session,
      /** By default Markdown for an `output` that ends in .md and for an agent that has no share format. */
      format: z.enum(SHARE_FORMATS).optional(),
      /** A file or a folder; by default ~/session-shares. With null nothing is written, and the text is returned. */
      output: folder.nullable().optional(),
      overwrite: z.boolean().default(false),
      /** Only tells what would be masked. */
      dryRun: z.boolean().default(false),
      includeThinking: z.boolean().default(false),
      mask: z.boolean().default(true),
      callerEnv,
    }),
  ),
  /** Checks a share file, and changes nothing. */
  'share.inspect': returns<SharePreview>()(z.object({ file: folder })),
  /** Adds a session in the folder `path` that resumes the file's conversation. If that is refused, nothing is kept. */
  'share.import': returns<{ session: Session; share: SharePreview }>()(
    z.object({
      file: folder,
      path: folder,
      title: title.optional(),
      group: group.optional(),
      start: z.boolean().default(true),
      callerEnv,
    }),
  ),
};
