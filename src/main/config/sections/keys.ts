import { z } from 'zod';
import { normalizeKeys } from '../../../shared/keys.ts';

const MAX_KEYS = 8;
const NEEDS_KEYS = 'needs keys such as "Ctrl+Alt+N", a list of them, or "" for none';

const keys = z
  .union([z.string(), z.array(z.string()).max(MAX_KEYS)], { error: NEEDS_KEYS })
  .transform((given, context) => {
    const read = [given].flat().flatMap((text) => {
      const normal = normalizeKeys(text);
      if (!normal && text.trim())
        context.addIssue({ code: 'custom', message: `"${text}" is not a key. It ${NEEDS_KEYS}` });
      return normal ?? [];
    });
    return [...new Set(read)];
  });

/** `[keys]` and `[sidebar_keys]`. Only the window knows the commands, so it checks their names and conflicts. */
export const keyTable = z.record(z.string(), keys).default({});
