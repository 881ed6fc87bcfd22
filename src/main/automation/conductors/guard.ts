import type { OperationName, ParsedInput } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import type { Session } from '../../../shared/session.ts';
import type { Caller } from '../../../shared/wire.ts';
import { DEFAULT_TOOL, requireNamedAgent } from '../../agents/tools.ts';
import { ancestorsOf } from '../../registry/family.ts';
import { findSession } from '../../registry/find-session.ts';
import type { SessionRecord } from '../../registry/records.ts';
import {
  inheritsAskFirst,
  isAskingFirst,
  requireCanAskFirst,
  requireMayPrompt,
} from '../../sessions/ask-first.ts';
import { callerOf, isAgentSession } from '../../sessions/caller.ts';
import type { Lifecycle } from '../../sessions/lifecycle.ts';
import type { Services } from '../../sessions/services.ts';

// A conductor runs `muster` unasked, and reads text from outside. So whatever is not listed here is refused to it,
// and to the sessions that it starts: an operation or a field that is added later is closed until it is listed.

type Profile = Services & { lifecycle: Lifecycle };
type Parts = Profile & { everyProfile(): Profile[]; view(sessionId: string): Session };
type Fields = Record<string, unknown>;

/** These only read, or their handlers already hold every agent to what is safe. */
const OPEN = new RegExp(
  `^(${[
    'engine.(info|doctor)',
    '(tool|problem|event|profile|account|hooks|mcp|conflict).list',
    'config.get',
    'session.(list|states|get|current|paneText|lastReply|explain|answer|rename|move)',
    'group.(list|get)',
    '(message|peer|wait|usage).\\w+',
    'inbox.(list|get)',
    'history.(update|search|projects|ofSession|version|read|messages)',
    'worktree.(list|inspect|repository|branches)',
    'changes.(list|content)',
    'automation.(list|timeline)',
    'conductor.(list|note)',
    'escalation.raise',
    'improve.(run|get|draft)',
    'feedback.prepare',
    'goal.(list|get|receipts|cancel|resume)',
    'schedule.(list|preview|add|remove)',
    'watcher.(list|status|event|routes)',
  ]
    .join('|')
    .replaceAll('.', '\\.')})$`,
);

const TASK = ['task', 'assertDone', 'replyTimeoutMs'];
const NEW_SESSION = [
  'path',
  'cwd',
  'title',
  'group',
  'command',
  'model',
  'account',
  'parent',
  'silent',
  'worktree',
  'start',
];

/** The fields that it may give to the other operations. */
const FIELDS: Partial<Record<OperationName, string[]>> = {
  'session.add': [...NEW_SESSION, ...TASK],
  'session.fork': ['session', 'title', 'group', 'worktree'],
  'session.start': ['session', 'fresh', ...TASK],
  'session.restart': ['session', 'fresh'],
  'session.restartAfterTurn': ['session'],
  'session.stop': ['session'],
  'session.set': ['session', 'notes', 'silent', 'pin', 'color', 'carriesOn', 'parent'],
  'session.archive': ['session', 'archived'],
  'session.remove': ['session', 'force'],
  'group.create': ['group', 'maxConcurrent'],
};

const FIELD_NAMES: Record<string, string> = {
  extraArgs: 'extra arguments',
  env: 'variables',
  envFile: 'an env file',
  wrapper: 'a wrapper',
  mcps: 'MCP servers',
  conversationId: 'a conversation',
};

const isGiven = (value: unknown): boolean =>
  value !== undefined && !(Array.isArray(value) && value.length === 0);

function refuse(self: SessionRecord, action: string): never {
  const who = self.conductor ? 'A conductor' : "A conductor's worker";
  throw new MusterError('NOT_ALLOWED', `${who} cannot ${action}. Ask the user, with "muster escalate".`);
}

function checkLaunch(
  self: SessionRecord,
  { model, worktree }: Pick<ParsedInput<'session.add'>, 'model' | 'worktree'>,
): void {
  if (model?.startsWith('-')) refuse(self, 'pass a flag as a model');
  if (!/^(subdirectory|sibling)$/.test(worktree?.location ?? 'sibling'))
    refuse(self, "choose a worktree's folder");
}

function checkWorkersTool(parts: Parts, self: SessionRecord, named: unknown): void {
  const config = parts.config.current;
  const tool = (named as string | undefined) ?? config.default_tool ?? DEFAULT_TOOL;
  requireNamedAgent(config, tool);
  if (inheritsAskFirst(parts, self)) requireCanAskFirst(config, tool);
}

function checkTarget(parts: Parts, self: SessionRecord, name: string, target: SessionRecord): void {
  if (!isAgentSession(parts, target) || target.launch?.guest)
    refuse(self, `start, stop or change "${target.title}", which is no agent`);
  if (target.conductor && (target.id !== self.id || !name.startsWith('session.restart')))
    refuse(self, `start, stop or change the conductor "${target.conductor.name}"`);
  const isOwn = target.asksFirst ?? ancestorsOf(parts.registry, target).some(({ id }) => id === self.id);
  if (!isOwn && (name === 'session.remove' || name === 'session.archive'))
    refuse(self, `remove or archive "${target.title}", which is not its worker`);
}

/** The session that would read words of the caller's. The mailbox sees to messages and tasks. */
function readerOf(parts: Parts, name: string, input: Fields): SessionRecord | undefined {
  const { registry } = parts;
  const named = (ref: unknown): SessionRecord | undefined =>
    typeof ref === 'string' && ref ? findSession(registry, ref) : undefined;
  if (name === 'goal.start') return named((input.worker as Fields).session);
  // A parent is told its child's title and DONE line.
  if (name === 'session.rename') return registry.session(named(input.session)?.parentId ?? '');
  if (name !== 'session.answer') return named(input.parent);
  const { answer, session } = input as ParsedInput<'session.answer'>;
  const target = findSession(registry, session);
  const isOwnWords =
    answer.kind === 'text' && !parts.view(target.id).question?.options?.includes(answer.text);
  return isOwnWords ? target : undefined;
}

function check(parts: Parts, self: SessionRecord, name: string, input: Fields): void {
  requireMayPrompt(parts, self, readerOf(parts, name, input));
  if (name === 'engine.mayUseFile') {
    // A worker has had to ask for the command.
    if (self.conductor) refuse(self, 'have "muster" read or write a file for it');
    return;
  }
  if (OPEN.test(name)) return;
  if (name === 'goal.start') {
    const worker = input.worker as Fields;
    if (!worker.session) checkWorkersTool(parts, self, worker.tool);
    return checkLaunch(self, worker);
  }
  const allowed = FIELDS[name as OperationName] ?? refuse(self, `use this command (${name})`);
  const extra = Object.keys(input).find((field) => isGiven(input[field]) && !allowed.includes(field));
  if (extra) refuse(self, `set ${FIELD_NAMES[extra] ?? `the ${extra}`} here`);
  checkLaunch(self, input);
  if (name === 'session.add') checkWorkersTool(parts, self, input.command);
  if (typeof input.session === 'string')
    checkTarget(parts, self, name, findSession(parts.registry, input.session));
}

/** Telling who calls takes a look at its ancestry, which is spared while no such session runs. */
export function isGuardNeeded(parts: Parts, caller: Caller | undefined): caller is Caller {
  const hasOne = ({ registry }: Profile): boolean =>
    registry.data.sessions.some((one) => one.launch && isAskingFirst(one));
  return !!caller && parts.everyProfile().some(hasOne);
}

/** Refuses what a conductor or its worker may not do, and returns the input as it may be run. */
export async function guardRequest(
  parts: Parts,
  caller: Caller,
  name: OperationName,
  input: object,
): Promise<object> {
  const [claimed, actual] = await Promise.all(
    [caller, { pid: caller.pid }].map((who) => callerOf(parts, who)),
  );
  const self = [actual?.session, claimed?.session].find(isAskingFirst);
  if (!self) return input;
  if (self.id !== claimed?.session?.id) refuse(self, 'speak as another session');
  // Its environment holds its own secrets, and a variable such as BASH_ENV runs code.
  const bare = { ...input, callerEnv: undefined };
  // Sessions of another profile could not be its children, and so would not ask first.
  if (claimed.elsewhere && !/\.(list|get|info)$/.test(name)) refuse(self, 'act in another profile');
  check(parts, self, name, bare);
  return bare;
}
