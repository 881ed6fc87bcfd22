import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

// Writes transcripts as the five agents do, for tests and the benchmark that need more than a real agent has time for.

export const TOOLS = ['claude', 'codex', 'gemini', 'opencode', 'pi'] as const;
export type Tool = (typeof TOOLS)[number];
export type Step = { user: string } | { say: string } | { run: string; output: string };

interface Header {
  id: string;
  cwd: string;
  at: number;
}

export interface Written {
  id: string;
  path: string;
  add(...steps: Step[]): Written;
}

interface Format {
  path(folder: string, header: Header): string;
  opening(header: Header): object[];
  records(step: Step, header: Header, key: string, timestamp: string): object[];
}

const iso = (at: number): string => new Date(at).toISOString();
const text = (words: string): object[] => [{ type: 'text', text: words }];

const claude: Format = {
  path: (folder, { id, cwd }) => join(folder, 'projects', cwd.replace(/[^a-z\d]/gi, '-'), `${id}.jsonl`),
  opening: ({ id }) => [{ type: 'mode', mode: 'normal', sessionId: id }],
  records(step, { id, cwd }, key, timestamp) {
    const record = (type: string, message: object, more?: object): object => ({
      parentUuid: key,
      isSidechain: false,
      type,
      message: { role: type, ...message },
      ...more,
      uuid: key,
      timestamp,
      userType: 'external',
      cwd,
      sessionId: id,
      version: '2.1.358',
      gitBranch: 'main',
    });
    const usage = { input_tokens: 100, cache_read_input_tokens: 20, output_tokens: 12 };
    const reply = (content: object[]): object =>
      record('assistant', { id: `msg_${key}`, model: 'm1', content, usage });
    if ('user' in step) return [record('user', { content: step.user })];
    if ('say' in step) return [reply(text(step.say))];
    const result = { type: 'tool_result', tool_use_id: key, content: step.output };
    return [
      reply([{ type: 'tool_use', id: key, name: 'Bash', input: { command: step.run } }]),
      record('user', { content: [result] }, { toolUseResult: { stdout: step.output, stderr: '' } }),
    ];
  },
};

const codex: Format = {
  path: (folder, { id, at }) =>
    join(
      folder,
      'sessions',
      ...iso(at).slice(0, 10).split('-'),
      `rollout-${iso(at).slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`,
    ),
  opening: ({ id, cwd, at }) => [
    { type: 'session_meta', payload: { id, cwd, timestamp: iso(at), source: 'cli' } },
  ],
  records(step, _header, key, timestamp) {
    const record = (type: string, payload: object): object => ({ timestamp, type, payload });
    const said = (type: string, words: string): object[] => [
      record('response_item', { type: 'message', id: key, content: text(words) }),
      record('event_msg', { type: 'item_completed', item: { type, id: key, content: text(words) } }),
    ];
    if ('user' in step) return said('UserMessage', step.user);
    const usage = record('token_usage_record', {
      response_id: key,
      usage: { input_tokens: 100, output_tokens: 12 },
    });
    if ('say' in step) return [...said('AgentMessage', step.say), usage];
    const call = { call_id: key, name: 'exec_command', arguments: JSON.stringify({ cmd: step.run }) };
    return [
      record('response_item', { type: 'function_call', ...call }),
      usage,
      record('event_msg', {
        type: 'item_completed',
        item: { type: 'CommandExecution', aggregated_output: step.output },
      }),
      record('response_item', { type: 'function_call_output', call_id: key, output: step.output }),
    ];
  },
};

const gemini: Format = {
  path(folder, { id, cwd, at }) {
    const project = join(folder, 'tmp', basename(cwd));
    mkdirSync(project, { recursive: true });
    writeFileSync(join(project, '.project_root'), cwd);
    return join(project, 'chats', `session-${at}-${id.slice(0, 8)}.jsonl`);
  },
  opening: ({ id, at }) => [{ sessionId: id, startTime: iso(at), kind: 'main' }],
  records(step, _header, id, timestamp) {
    if ('user' in step) return [{ id, timestamp, type: 'user', content: [{ text: step.user }] }];
    const reply = {
      id,
      timestamp,
      type: 'gemini',
      model: 'm1',
      content: '',
      tokens: { input: 100, output: 12 },
    };
    if ('say' in step) return [{ ...reply, content: step.say }, { $set: { lastUpdated: timestamp } }];
    const result = [{ functionResponse: { response: { output: step.output } } }];
    const call = { id, name: 'run_shell_command', args: { command: step.run } };
    return [
      { ...reply, toolCalls: [{ ...call, status: 'scheduled' }] },
      { ...reply, toolCalls: [{ ...call, status: 'success', result, resultDisplay: step.output }] },
    ];
  },
};

const pi: Format = {
  path: (folder, { id, cwd, at }) =>
    join(
      folder,
      'sessions',
      `-${cwd.replaceAll('/', '-')}--`,
      `${iso(at).replace(/[:.]/g, '-')}_${id}.jsonl`,
    ),
  opening: ({ id, cwd, at }) => [{ type: 'session', version: 3, id, cwd, timestamp: iso(at) }],
  records(step, _header, id, timestamp) {
    const record = (message: object): object => ({ type: 'message', id, timestamp, message });
    const usage = { input: 100, output: 12, cost: { total: 0.25 } };
    const reply = (content: object[]): object => record({ role: 'assistant', content, model: 'm1', usage });
    if ('user' in step) return [record({ role: 'user', content: text(step.user) })];
    if ('say' in step) return [reply(text(step.say))];
    return [
      reply([{ type: 'toolCall', id, name: 'bash', arguments: { command: step.run } }]),
      record({ role: 'toolResult', toolCallId: id, content: text(step.output) }),
    ];
  },
};

const FORMATS = { claude, codex, gemini, pi };
const FOLDERS: Record<Tool, string> = {
  claude: '.claude',
  codex: '.codex',
  gemini: '.gemini',
  opencode: '.local/share/opencode/opencode.db',
  pi: '.pi/agent',
};

function addToOpenCode(path: string, { id, cwd, at: startedAt }: Header, steps: [Step, number][]): void {
  const database = new DatabaseSync(path, { timeout: 10_000 });
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id, directory, time_created, time_updated);
    CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text, time_created integer, data);
    CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id text, data);
    CREATE INDEX IF NOT EXISTS by_session ON message (session_id, time_created, id);
    CREATE INDEX IF NOT EXISTS by_message ON part (message_id, id)`);
  database
    .prepare('INSERT OR IGNORE INTO session VALUES (?, NULL, ?, ?, ?)')
    .run(id, cwd, startedAt, startedAt);
  for (const [step, at] of steps) {
    const key = `msg_${at}_${id}`;
    const tokens = { input: 100, output: 12, reasoning: 0, cache: { read: 0, write: 0 } };
    const message =
      'user' in step
        ? { role: 'user', time: { created: at } }
        : { role: 'assistant', time: { created: at, completed: at }, modelID: 'm1', tokens };
    const part =
      'run' in step
        ? {
            type: 'tool',
            tool: 'bash',
            callID: key,
            state: { status: 'completed', input: { command: step.run }, output: step.output },
          }
        : { type: 'text', text: 'user' in step ? step.user : step.say };
    database.prepare('INSERT INTO message VALUES (?, ?, ?, ?)').run(key, id, at, JSON.stringify(message));
    database.prepare('INSERT INTO part VALUES (?, ?, ?)').run(key, key, JSON.stringify(part));
  }
  database.exec('COMMIT');
  database.close();
}

/** Begins a conversation in the agent's default folder below `home`. Each step comes a millisecond after the last. */
export function transcript(
  home: string,
  tool: Tool,
  { folder = join(home, FOLDERS[tool]), ...given }: Partial<Header> & { folder?: string } = {},
): Written {
  const header = { id: randomUUID(), cwd: home, at: Date.now(), ...given };
  const format = tool === 'opencode' ? undefined : FORMATS[tool];
  const path = format?.path(folder, header) ?? folder;
  const append = (records: object[]): void =>
    appendFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  let now = header.at;
  mkdirSync(dirname(path), { recursive: true });
  if (format) append(format.opening(header));
  const written: Written = {
    id: header.id,
    path,
    add(...steps) {
      const timed = steps.map((step): [Step, number] => [step, ++now]);
      if (format) append(timed.flatMap(([step, at]) => format.records(step, header, randomUUID(), iso(at))));
      else addToOpenCode(path, header, timed);
      return written;
    },
  };
  return written;
}
