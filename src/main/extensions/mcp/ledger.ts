import { existsSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { HomePaths } from '../../../client/home.ts';
import { AdvisedError } from '../../../shared/errors.ts';
import type { Entry, ServerFile } from '../../agents/mcp.ts';
import { installFile, parseJson, readTextFile } from '../../system/files.ts';
import { editServer, readServers } from './server-file.ts';

const recordSchema = z.object({
  file: z.object({ path: z.string(), format: z.enum(['json', 'toml']), key: z.string() }),
  /** Whose user config it is. Absent for a project's file. */
  tool: z.string().optional(),
  name: z.string(),
  entry: z.record(z.string(), z.unknown()),
  createdFile: z.boolean(),
  /** Another program wrote it and may still use it, so it is changed only at an attach or a detach. */
  isAdopted: z.boolean().optional(),
});
const ledgerSchema = z
  .object({
    records: z.array(recordSchema),
    /** Folders among an agent's own files. */
    installed: z.array(z.object({ name: z.string(), path: z.string() })),
  })
  .catch({ records: [], installed: [] });

export type Written = z.output<typeof recordSchema>;

export interface Place {
  file: ServerFile;
  tool?: string;
  /** A worktree's file may have been checked out or copied from this one. */
  origin?: string;
}

/** What Muster has put in other programs' files, for all profiles. An entry is Muster's only while it is as written. */
export class Ledger {
  readonly #path: string;

  constructor(paths: HomePaths) {
    this.#path = join(paths.root, 'mcp', 'written.json');
  }

  get data(): z.output<typeof ledgerSchema> {
    return ledgerSchema.parse(parseJson(readTextFile(this.#path) ?? ''));
  }

  change(changes: Partial<Ledger['data']>): void {
    installFile(this.#path, JSON.stringify({ ...this.data, ...changes }));
  }

  recordsOf({ file, origin }: Place): Written[] {
    return this.data.records.filter(
      (record) => record.file.path === file.path || record.file.path === origin,
    );
  }

  owns(place: Place, name: string, entry: unknown, records = this.recordsOf(place)): boolean {
    return records.some((record) => record.name === name && isDeepStrictEqual(record.entry, entry));
  }

  /** Adds or updates an entry, and tells whether the file changed. Someone else's entry is refused. */
  write(place: Place, name: string, entry: Entry): boolean {
    const { file, tool } = place;
    const before = this.data.records;
    const createdFile =
      !existsSync(file.path) || before.some((record) => record.file.path === file.path && record.createdFile);
    const record = { file, tool, name, entry, createdFile };
    const earlier = this.recordsOf(place);
    const decide = (current: unknown): unknown => {
      if (current !== undefined && !this.owns(place, name, current, earlier)) {
        throw new AdvisedError(
          'ALREADY_EXISTS',
          `${file.path} has a server "${name}" that Muster did not write, and it is left as it is.`,
          {
            command: 'Remove it there, or attach with --session-only.',
            window: 'Remove it there, or attach it to this session only.',
          },
        );
      }
      return isDeepStrictEqual(current, entry) ? current : entry;
    };
    // Recorded first, so that no crash leaves an entry that nobody owns.
    this.change({ records: [...before, record] });
    try {
      const isChanged = editServer(file, name, decide, tool ? 0o600 : 0o644);
      this.change({ records: [...this.#without(file, name), record] });
      return isChanged;
    } catch (error) {
      this.change({ records: before });
      throw error;
    }
  }

  /** Makes an entry Muster's, as it stands. */
  adopt({ file, tool }: Place, name: string, entry: Entry): void {
    const record = { file, tool, name, entry, createdFile: false, isAdopted: true };
    this.change({ records: [...this.#without(file, name), record] });
  }

  /** Removes an entry if it is Muster's, and a file that Muster made once nothing is left in it. */
  erase(place: Place, name: string): boolean {
    const { file } = place;
    const createdFile = this.recordsOf({ file }).some((record) => record.createdFile);
    const isChanged = editServer(
      file,
      name,
      (current) => (this.owns(place, name, current) ? undefined : current),
      0o600,
    );
    this.change({ records: this.#without(file, name) });
    if (!isChanged || !createdFile || lstatSync(file.path).isSymbolicLink()) return isChanged;
    const left = readTextFile(file.path)?.replace(/\s/g, '');
    if (left === '' || left === `{"${file.key}":{}}`) rmSync(file.path);
    return true;
  }

  /** A file's servers, each with whether it is Muster's. */
  read(place: Place): { name: string; entry: unknown; isOwn: boolean }[] {
    const records = this.recordsOf(place);
    return [...readServers(place.file).servers].map(([name, entry]) => ({
      name,
      entry,
      isOwn: this.owns(place, name, entry, records),
    }));
  }

  #without(file: ServerFile, name: string): Written[] {
    return this.data.records.filter((record) => record.file.path !== file.path || record.name !== name);
  }
}
