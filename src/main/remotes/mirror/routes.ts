import { z } from 'zod';
import type { OperationName } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { hostOf, onHost } from '../../../shared/host.ts';
import { changeSet, fileContent } from './change-views.ts';
import { text } from './fields.ts';
import { question, type Views } from './views.ts';

export type Fields = Record<string, unknown>;

interface Route {
  /** The fields of the input that can name something on a host. */
  names: string[];
  result(views: Views): z.ZodType;
}

const route = (names: string, result: Route['result']): Route => ({ names: names.split(' '), result });
const ignored = (): z.ZodType => z.unknown().transform(() => undefined);
const session = ({ session: view }: Views): z.ZodType => view;
const withTask = (views: Views): z.ZodType =>
  z.intersection(views.session, z.object({ task: views.message.optional() }));
const withText = (views: Views): z.ZodType =>
  z.object({ session: views.session, text, at: z.number().optional() });
const item = (views: Views): z.ZodType => views.item;
const message = (views: Views): z.ZodType => views.message;
const group = (views: Views): z.ZodType => views.group;
const undoable = ({ id }: Views): z.ZodObject => z.object({ undoId: id });

const tool = z.object({
  name: text,
  label: text,
  takesTask: z.boolean(),
  takesModel: z.boolean(),
  assertsDone: z.boolean(),
  /** Only that it is there. */
  executable: text.transform(() => 'installed').optional(),
  version: text.optional(),
});

/** The operations that work on a host. None of them has a result that this machine runs or opens. */
const ROUTES: Partial<Record<OperationName, Route>> = {
  'tool.list': route('on', () => z.array(tool).max(200)),
  'session.add': route('path group parent', withTask),
  'session.start': route('session', withTask),
  'session.get': route('session', session),
  'session.stop': route('session', session),
  'session.restart': route('session', session),
  'session.restartAfterTurn': route('session', () => z.enum(['restarted', 'after-turn', 'not-running'])),
  'session.fork': route('session group', session),
  'session.rename': route('session', session),
  'session.set': route('session parent', session),
  'session.archive': route('session', session),
  'session.remove': route('session', session),
  'session.move': route('session group before', session),
  'session.press': route('session', session),
  'session.paneText': route('session', withText),
  'session.lastReply': route('session', withText),
  'session.answer': route('session', (views) => z.object({ session: views.session, question })),
  'wait.sessions': route('ids', (views) =>
    z.array(
      z.union([
        z.object({ id: views.id, outcome: z.enum(['reached', 'failed', 'stopped']), session: views.session }),
        z.object({ id: views.id, outcome: z.literal('removed') }),
      ]),
    ),
  ),
  'usage.context': route('session', () =>
    z
      .object({
        tokens: z.number(),
        size: z.number().optional(),
        cost: z.number().optional(),
        limits: z.array(z.object({ minutes: z.number(), usedPercent: z.number(), resetsAt: z.number() })),
      })
      .nullable(),
  ),

  'group.create': route('group', group),
  'group.rename': route('group', group),
  'group.update': route('group', group),
  'edit.moveSessions': route('sessions group before', undoable),
  'edit.removeSessions': route('sessions mayStop', (views) =>
    undoable(views).extend({ removed: z.array(views.id), refusals: z.array(text) }),
  ),
  'edit.moveGroup': route('group parent', (views) => undoable(views).extend({ path: views.groupPath })),
  'edit.deleteGroup': route('group', undoable),
  'edit.undo': route('undoId', ignored),

  'inbox.get': route('item', (views) => views.itemDetail),
  'inbox.markRead': route('item', item),
  'inbox.markUnread': route('session', item),
  'inbox.snooze': route('item', item),
  'inbox.reply': route('item', message),
  'inbox.retry': route('item', (views) => z.object({ item: views.item, retry: z.enum(['restart', 'turn']) })),
  'inbox.saveDraft': route('session', ignored),
  'inbox.muteSession': route('session', session),
  'inbox.muteGroup': route('group', group),
  'escalation.reply': route('id', (views) => views.escalation),
  'escalation.dismiss': route('id', (views) => views.escalation),
  'escalation.saveDraft': route('id', ignored),

  'peer.get': route('target', session),
  'message.send': route('session', message),
  'message.ask': route('target', message),
  'message.broadcast': route('group sessions', (views) => z.array(views.message)),
  'message.wait': route('id', message),
  'message.cancel': route('id', message),
  'message.list': route('session', (views) => z.array(views.message)),

  'changes.list': route('session', () => changeSet.nullable()),
  'changes.content': route('session', () => fileContent),
  'changes.watch': route('session', ignored),
  'changes.markViewed': route('session', ignored),
  'changes.stage': route('session', ignored),
  'changes.discard': route('session', () => z.object({ ref: text })),
  'changes.undoDiscard': route('session', ignored),
  'changes.commit': route('session', ignored),
  'changes.push': route('session', () => z.object({ remote: text })),
  'comment.add': route('session', ignored),
  'comment.edit': route('session', ignored),
  'comment.resolve': route('session', ignored),
  'comment.send': route('session', () => z.object({ count: z.int() })),
  'conflict.askToRebase': route('session', ignored),

  'worktree.repository': route('path', (views) => views.repository.nullable()),
  'worktree.trustScripts': route('path', (views) => views.scripts),
  'worktree.inspect': route('target', (views) => views.worktreeReport),
  'worktree.finish': route('target', (views) => views.removal),
  'worktree.remove': route('target', (views) => views.removal),
  'worktree.restore': route('saved', (views) => views.worktreeEntry),
};

const routeOf = (operation: string): Route | undefined =>
  Object.hasOwn(ROUTES, operation) ? ROUTES[operation as OperationName] : undefined;

/** The names in an input that may be on a host. */
export function namesIn(operation: string, input: Fields): string[] {
  const given = (routeOf(operation)?.names ?? ['session']).flatMap((field) => input[field]);
  return given.filter((name) => typeof name === 'string');
}

export function resultOf(operation: string, views: Views): z.ZodType {
  return routeOf(operation)?.result(views) ?? ignored();
}

/** An input as its host is to get it. */
export function inputFor(host: string, operation: string, input: Fields): Fields {
  const fields = routeOf(operation)?.names;
  if (!fields) {
    throw new MusterError(
      'INVALID_OPERATION',
      `That cannot be done from here to a session on ${host}. Do it there, or with "muster --host ${host}".`,
    );
  }
  const isNew = operation === 'session.add';
  const isGroup = (field: string): boolean =>
    field === 'group' || (field === 'parent' && operation === 'edit.moveGroup');
  function bare(field: string, name: unknown): unknown {
    if (Array.isArray(name)) return name.map((each) => bare(field, each));
    if (typeof name !== 'string') return name;
    if (!hostOf(name, [host])) {
      // Either of a new session's folder and group is enough to say where it runs.
      if (isNew && field !== 'parent') return name;
      throw new MusterError(
        'INVALID_OPERATION',
        `Sessions and groups stay on their machine, and only some of these are on ${host}. Nothing was done.`,
      );
    }
    const rest = name.slice(onHost(host, '').length);
    return isGroup(field) ? rest.replace(/^\//, '') : rest;
  }
  return {
    ...input,
    ...(isNew && { parent: null }),
    ...Object.fromEntries(
      fields.filter((field) => field in input).map((field) => [field, bare(field, input[field])]),
    ),
    // They are this machine's, and may hold its secrets.
    callerEnv: undefined,
    cwd: undefined,
  };
}
