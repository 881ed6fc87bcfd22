import { createHash } from 'node:crypto';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { MusterError } from '../../../shared/errors.ts';
import { HOOK_EVENTS } from './hooks.ts';

type Table = Record<string, unknown>;

const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (!isTable(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}=${inlineToml(item)}`);
  return `{${pairs.join(',')}}`;
}

/** As in Codex, a value that is not TOML is a string. */
function parseValue(text: string): unknown {
  try {
    return parse(`value = ${text}`).value;
  } catch {
    return text;
  }
}

function withValue(table: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const before = isTable(table) ? table : {};
  return { ...before, [key]: withValue(before[key], rest, value) };
}

const hooksSchema = z.intersection(
  z.looseObject({ state: z.record(z.string(), z.unknown()).optional() }),
  z.looseObject(Object.fromEntries(HOOK_EVENTS.map((event) => [event, z.array(z.unknown()).optional()]))),
);

function usersHooks(overrides: string[]): z.infer<typeof hooksSchema> {
  let hooks: unknown = {};
  for (const override of overrides) {
    const [key = '', ...text] = override.split('=');
    const [root, ...path] = key.trim().split('.');
    if (root === 'hooks') hooks = withValue(hooks, path, parseValue(text.join('=')));
  }
  const valid = hooksSchema.safeParse(hooks).data;
  if (valid) return valid;
  throw new MusterError(
    'INVALID_INPUT',
    'A "-c hooks…" argument of Codex is not a TOML list of hooks. Fix or drop it.',
  );
}

/** The hash under which Codex trusts a hook: of its settings, with the defaults filled in and the keys sorted. */
function trustedHash(event: string, command: string): string {
  const hook = { async: false, command, timeout: event === 'interrupt' ? 1 : 600, type: 'command' };
  const identity = JSON.stringify({ event_name: event, hooks: [hook] });
  return `sha256:${createHash('sha256').update(identity).digest('hex')}`;
}

/**
 * A `-c` override that adds our hooks and trusts them, and only them, for this launch.
 * It replaces the user's `-c hooks…` overrides, so those are folded in, first, where their trust is keyed.
 */
export function hooksOverride(command: string, usersOverrides: string[]): string {
  const { state = {}, ...users } = usersHooks(usersOverrides);
  const hooks: Table = { ...users, state };
  for (const event of HOOK_EVENTS) {
    const groups = users[event] ?? [];
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    hooks[event] = [...groups, { hooks: [{ type: 'command', command }] }];
    state[`/<session-flags>/config.toml:${name}:${groups.length}:0`] = {
      trusted_hash: trustedHash(name, command),
    };
  }
  return `hooks=${inlineToml(hooks)}`;
}
