import { createHash } from 'node:crypto';
import { appendFileSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { Sandbox } from '../rig/sandbox.ts';
import { claudeRecords } from '../sharing/share-file.ts';

const FIRST_COLUMNS = {
  TEXT: 'id title project_path group_path command wrapper tool status tmux_session parent_session_id worktree_path worktree_repo worktree_branch tool_data',
  INTEGER: 'sort_order created_at last_accessed',
};
const LATER_COLUMNS = {
  TEXT: 'tmux_socket_name account pin auto_name_description',
  INTEGER: 'is_conductor no_transition_notify title_locked archived_at auto_name last_sent_at acknowledged',
};

const columns = (names: Record<string, string>): string[] =>
  Object.entries(names).flatMap(([type, list]) =>
    list.split(' ').map((name) => `${name} ${type} NOT NULL DEFAULT ${type === 'TEXT' ? "''" : 0}`),
  );

export function write(path: string, content: string | object): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

/** Keeps the default tmux server, which an import asks for live sessions, inside the sandbox. Call it first. */
export function withOwnTmux<Box extends Sandbox>(sandbox: Box): Box {
  sandbox.env.TMUX_TMPDIR = sandbox.root;
  appendFileSync(join(sandbox.home, '.profile'), `export TMUX_TMPDIR='${sandbox.root}'\n`);
  return sandbox;
}

/** A profile's database. While it is open, its rows are only in the `-wal` file, as when agent-deck runs. */
export function deckDatabase(root: string, profile: string, { isOld = false } = {}) {
  mkdirSync(join(root, 'profiles', profile), { recursive: true });
  const database = new DatabaseSync(join(root, 'profiles', profile, 'state.db'));
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
    CREATE TABLE instances (${[...columns(FIRST_COLUMNS), ...(isOld ? [] : columns(LATER_COLUMNS))].join()});
    CREATE TABLE groups (${columns({ TEXT: 'path name default_path', INTEGER: `expanded sort_order${isOld ? '' : ' max_concurrent'}` }).join()});
    ${isOld ? '' : `CREATE TABLE watchers (${columns({ TEXT: 'id name type config_path' }).join()})`}`);
  function insert(table: string, row: Record<string, string | number>): void {
    const names = Object.keys(row);
    database
      .prepare(`INSERT INTO ${table} (${names.join()}) VALUES (${names.map((name) => `:${name}`).join()})`)
      .run(row);
  }
  return {
    database,
    insert,
    /** Its title is its id, unless one is given. */
    session: (
      id: string,
      project_path: string,
      fields: Record<string, string | number> = {},
      data: object = {},
    ) =>
      insert('instances', {
        id,
        title: id,
        project_path,
        group_path: 'my-sessions',
        tool: 'claude',
        command: fields.tool ?? 'claude',
        created_at: 1_780_000_000,
        tool_data: JSON.stringify(data),
        ...fields,
      }),
  };
}

export function writeClaudeTranscript(folder: string, cwd: string, id: string, texts: string[]): void {
  const lines = claudeRecords(texts, cwd).map(
    (record) => `${JSON.stringify({ ...record, sessionId: id })}\n`,
  );
  write(join(folder, 'projects', cwd.replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`), lines.join(''));
}

/** Every name below a folder, with its time of change and its content. */
export function fingerprint(root: string): string[] {
  return ['.', ...readdirSync(root, { recursive: true, encoding: 'utf8' })].map((name) => {
    const stats = lstatSync(join(root, name));
    const content = stats.isFile()
      ? createHash('sha256')
          .update(readFileSync(join(root, name)))
          .digest('hex')
      : '';
    return `${name} ${stats.mtimeMs} ${content}`;
  });
}
