import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { OperationName } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import type { Message } from '../../shared/message.ts';
import { guardRequest, isGuardNeeded } from '../automation/conductors/guard.ts';
import { Fleet } from '../remotes/mirror/fleet.ts';
import { type Fields, inputFor, namesIn } from '../remotes/mirror/routes.ts';
import { requireMayPrompt } from '../sessions/ask-first.ts';
import { callerOf, isFromAgent } from '../sessions/caller.ts';
import { type Dispatch, parseInput } from './dispatcher.ts';
import type { EngineParts } from './handlers/handler.ts';
import type { SharedParts } from './parts.ts';

export { windowView } from './remote-window.ts';

/** A host cannot tell this machine's agents from its user, so they may only talk to its sessions and read their replies. */
const FOR_AGENTS =
  /^(message\.(send|ask|wait|cancel|list)|peer\.get|wait\.sessions|session\.(get|lastReply))$/;

export function openFleet(shared: SharedParts, shownParts: () => EngineParts): Fleet {
  const database = join(shared.paths.root, 'remotes.db');
  return new Fleet({
    database,
    environment: () => shared.environment.get(),
    onDamaged: (keptAs) =>
      shared.problems.report({
        source: 'database',
        file: keptAs,
        message: `${database} was damaged and is kept as ${keptAs}. Messages that waited for a host are gone.`,
      }),
    onBounced: (host: string, { id, error }: Message, text: string) =>
      shownParts().escalations.raise({
        id: `undelivered-${id.slice(host.length + 1)}`,
        title: `A message for ${host} was not delivered`,
        text: `${error?.message}\n\n${text}`,
      }),
  });
}

/** Sends an operation that names something on a host to that host, and any other to `here`. */
export function routed(fleet: Fleet, parts: EngineParts, here: Dispatch): Dispatch {
  return async (name, input, request = {}) => {
    const given = (input ?? {}) as Fields;
    const isLocal = (word: string): boolean =>
      parts.registry.data.sessions.some(({ title }) => title === word);
    const [host] = namesIn(name, given).flatMap((word) => (!isLocal(word) && fleet.owner(word)) || []);
    if (!host) {
      const result = await here(name, input, request);
      if (/^remote\.(add|update|retry)$/.test(name))
        fleet
          .followed()
          .find((other) => other.name === given.name)
          ?.line.link.retryNow();
      return result;
    }
    const { caller, requestId = randomUUID() } = request;
    const isAgent = await isFromAgent(parts, caller);
    if (isAgent && !FOR_AGENTS.test(name))
      throw new MusterError(
        'NOT_ALLOWED',
        `An agent can only message the sessions on ${host.name}. Ask the user to.`,
      );
    // The window that shows a host's session is this machine's.
    if (name === 'engine.show') return here(name, input, request);
    if (isGuardNeeded(parts, caller)) await guardRequest(parts, caller, name as OperationName, given);
    // Nothing shows that a host's session would ask before it acts.
    if (isAgent && /^message\.(send|ask)$/.test(name))
      requireMayPrompt(parts, (await callerOf(parts, caller))?.session, {
        title: String(given.session ?? given.target),
      });
    const parsed = parseInput(name, inputFor(host.name, name, given)) as Fields;
    return host.run(name, given, parsed, { requestId, isAgent });
  };
}
