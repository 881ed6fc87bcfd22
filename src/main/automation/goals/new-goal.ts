import { randomBytes } from 'node:crypto';
import type { ParsedInput } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { type Goal, hasEnded } from '../../../shared/goal.ts';
import { DEFAULT_TOOL, requireNamedAgent } from '../../agents/tools.ts';
import { findSession } from '../../registry/find-session.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { isAgentSession } from '../../sessions/caller.ts';
import { requireFolder } from '../../sessions/launch-plan.ts';
import type { Environment } from '../../system/environment.ts';
import type { AutomationParts } from '../automations.ts';
import { cook } from './recipes.ts';
import type { GoalRecord, GoalStore } from './store.ts';

const MAX_OPEN = 100;

export function recordOf(goal: Goal): GoalRecord {
  const key = randomBytes(8).toString('hex');
  return { ...goal, key, serial: 0, quietSince: Date.now(), emptyCycles: 0, quickCycles: 0 };
}

function freeId(store: GoalStore, text: string): string {
  const words = text
    .slice(0, 200)
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? ['goal'];
  const wanted = words.slice(0, 4).join('-').slice(0, 32).replace(/-$/, '');
  let id = wanted;
  for (let number = 2; store.get(id); number++) id = `${wanted}-${number}`;
  return id;
}

export function requireFree(
  store: GoalStore,
  session: Pick<SessionRecord, 'id' | 'title'>,
  ownId?: string,
): void {
  const other = store
    .all()
    .find((goal) => goal.worker?.id === session.id && goal.id !== ownId && !hasEnded(goal));
  if (!other) return;
  throw new MusterError(
    'ALREADY_EXISTS',
    `"${session.title}" already works on the goal ${other.id}. Cancel that first.`,
  );
}

function placeOf(
  parts: AutomationParts,
  store: GoalStore,
  worker: ParsedInput<'goal.start'>['worker'],
): Pick<GoalRecord, 'workdir' | 'worker' | 'launch'> {
  if ('session' in worker) {
    const session = findSession(parts.registry, worker.session);
    if (!isAgentSession(parts, session))
      throw new MusterError(
        'INVALID_OPERATION',
        `"${session.title}" is no agent, so it cannot work on a goal.`,
      );
    if (session.conductor)
      throw new MusterError(
        'INVALID_OPERATION',
        `"${session.title}" is a conductor, which has workers for its goals.`,
      );
    requireFree(store, session);
    const workdir = requireFolder(session.launch?.guest?.cwd ?? session.path);
    return { workdir, worker: { id: session.id, title: session.title } };
  }
  const { path, tool, ...launch } = worker;
  const config = parts.config.current;
  const command = tool ?? config.default_tool ?? DEFAULT_TOOL;
  if (tool) requireNamedAgent(config, tool);
  return { workdir: requireFolder(path), launch: { ...launch, command } };
}

/** Without them a check could pass by mistake in the next engine, as `test "$A" = "$B"` would. */
export function variablesNamedIn(command: string, env: Environment = {}): Environment {
  const named = new Set([...command.matchAll(/\$\{?#?([a-z_]\w*)/gi)].map(([, name]) => name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => named.has(name)));
}

/** A goal that is checked for faults, and not yet stored. */
export function newGoal(
  parts: AutomationParts,
  store: GoalStore,
  input: ParsedInput<'goal.start'>,
): GoalRecord {
  if (input.done && input.recipe)
    throw new MusterError('INVALID_INPUT', 'Give a check or a recipe, not both.');
  if (input.id && store.get(input.id))
    throw new MusterError('ALREADY_EXISTS', `There is already a goal "${input.id}". Choose another id.`);
  if (store.all().filter((goal) => !hasEnded(goal)).length >= MAX_OPEN)
    throw new MusterError('LIMIT_REACHED', `${MAX_OPEN} goals are open. Cancel some first.`);
  const place = placeOf(parts, store, input.worker);
  const cooked = input.recipe && cook(input.recipe, place.workdir);
  const text = input.goal?.trim() ?? cooked?.text;
  const command = input.done ?? cooked?.command;
  if (!text || !command)
    throw new MusterError('INVALID_INPUT', 'A goal needs its words and a check, or else a recipe.');
  const { checkEvery, checkTimeout, maxIdle, escalateAfter, maxCycles } = input;
  const goal = recordOf({
    id: input.id ?? freeId(store, text),
    text,
    command,
    workdir: place.workdir,
    limits: {
      checkEveryMs: checkEvery,
      checkTimeoutMs: checkTimeout,
      maxIdleMs: maxIdle,
      escalateAfter,
      maxCycles,
    },
    status: 'active',
    createdAt: Date.now(),
    cycles: 0,
    nudges: 0,
  });
  return { ...goal, ...place };
}
