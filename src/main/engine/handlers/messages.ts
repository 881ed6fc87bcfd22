import { randomUUID } from 'node:crypto';
import { MusterError } from '../../../shared/errors.ts';
import { isWithinGroup, projectOf } from '../../../shared/group.ts';
import { isOpen, type Message } from '../../../shared/message.ts';
import type { Letter } from '../../messaging/mailbox.ts';
import { findPeer } from '../../messaging/peers.ts';
import { findSession } from '../../registry/find-session.ts';
import { findGroup } from '../../registry/groups.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { adapterOf, callerOf, localSession } from '../../sessions/caller.ts';
import { type EngineParts, type Handlers, messageIdOf, type Named } from './handler.ts';

export function messageHandlers(parts: EngineParts): Handlers<Named<'message' | 'peer'>> {
  const { registry, messages, mailbox, view } = parts;

  const isUp = ({ id, launch, queued }: SessionRecord): boolean =>
    !!(launch ?? queued) || view(id).state === 'starting';
  const takesMessages = (session: SessionRecord): boolean => !!adapterOf(parts, session)?.takesTask;

  function post(target: SessionRecord, letter: Letter): Message {
    if (!isUp(target)) {
      throw new MusterError(
        'DELIVERY_FAILED',
        `"${target.title}" is not running. Start it with "muster session start ${target.id}".`,
      );
    }
    if (target.analystOf && letter.sender)
      throw new MusterError(
        'NOT_ALLOWED',
        `"${target.title}" works for "muster improve", and takes no messages.`,
      );
    // In a shell the text would run as a command, and nothing marks where a reply ends.
    if (
      !takesMessages(target) &&
      (letter.sender?.isAgent || letter.kind !== 'send' || letter.awaited === 'reply')
    ) {
      const cause = `"${target.title}" is no agent, so it takes only the user's own "session send", and gives no reply`;
      throw new MusterError(
        'INVALID_OPERATION',
        `${cause}. A custom tool needs prompt_patterns to count as an agent.`,
      );
    }
    return mailbox.view(messages.add(mailbox.prepare(target, letter)));
  }

  /** A request that is sent again finds its message, even if the target has since become busy or gone. */
  const earlier = (id: string): Message | undefined => {
    const message = messages.get(id);
    return message && mailbox.view(message);
  };

  return {
    'message.send': async ({ session, text, awaited, timeoutMs, draft }, request) => {
      const sender = await callerOf(parts, request.caller);
      const id = messageIdOf(request);
      return (
        earlier(id) ??
        post(findSession(registry, session), {
          id,
          kind: 'send',
          text,
          sender,
          awaited,
          timeoutMs,
          isDraft: draft,
        })
      );
    },

    'message.ask': async ({ target: name, text, timeoutMs, queue }, request) => {
      const sender = await callerOf(parts, request.caller);
      const id = messageIdOf(request);
      const known = earlier(id);
      if (known) return known;
      const target = findPeer(registry, name, localSession(sender));
      const letter: Letter = { id, kind: 'ask', text, sender, awaited: 'reply', timeoutMs };
      const { state, question } = view(target.id);
      const isBusy =
        ['working', 'blocked', 'queued'].includes(state) || messages.openFor(target.id).length > 0;
      if (!isBusy || queue || !isUp(target)) return post(target, letter);
      // A deadlock is the more useful thing to be told.
      mailbox.prepare(target, letter);
      const doing = question
        ? `waiting for the user: ${question.summary}`
        : ['working', 'queued'].includes(state)
          ? state
          : 'taking other messages';
      throw new MusterError(
        'BUSY',
        `"${target.title}" is busy (${doing}). Ask again later, or pass --queue to wait for your turn.`,
      );
    },

    'message.broadcast': async ({ group, sessions, text }, request) => {
      const sender = await callerOf(parts, request.caller);
      const { path } = findGroup(registry.data.groups, group);
      const chosen = sessions && new Set(sessions.map((name) => findSession(registry, name)));
      const targets = registry.data.sessions.filter(
        (session) =>
          (chosen ? chosen.has(session) : isWithinGroup(session.group, path)) &&
          session.id !== sender?.session?.id &&
          !session.analystOf &&
          isUp(session) &&
          takesMessages(session),
      );
      if (targets.length === 0)
        throw new MusterError(
          'DELIVERY_FAILED',
          `${chosen ? 'None of them is a running agent' : `No other agent is running in "${path}"`}. Nothing was sent.`,
        );
      const requestId = request.requestId ?? randomUUID();
      const letters = targets.map((target) =>
        mailbox.prepare(target, {
          id: messageIdOf({ requestId: requestId + target.id }),
          kind: 'broadcast',
          text,
          sender,
        }),
      );
      return letters.map((letter) => mailbox.view(messages.add(letter)));
    },

    'message.wait': ({ id, until, patienceMs }) => mailbox.wait(id, until, patienceMs),

    'message.list': ({ session, all }) => {
      const sessionId = session === undefined ? undefined : findSession(registry, session).id;
      return messages
        .all(all)
        .filter((message) =>
          sessionId ? message.sessionId === sessionId : registry.session(message.sessionId),
        )
        .map((message) => mailbox.view(message));
    },

    'message.cancel': ({ id, givingUp }) => {
      const message = mailbox.find(id);
      if (givingUp || message.state === 'queued' || message.state === 'cancelled')
        return mailbox.view(mailbox.withdraw(id));
      const cause = isOpen(message) ? 'The agent already has it' : `It has ended as ${message.state}`;
      throw new MusterError('INVALID_OPERATION', `${cause}, so message ${id} cannot be cancelled.`);
    },

    'peer.get': async ({ target }, { caller }) => {
      const peer = findPeer(registry, target, localSession(await callerOf(parts, caller)));
      if (takesMessages(peer)) return view(peer.id);
      throw new MusterError(
        'INVALID_OPERATION',
        `"${peer.title}" is no agent. Choose one from the list of agents.`,
      );
    },

    'peer.list': async ({ all }, { caller }) => {
      const self = localSession(await callerOf(parts, caller));
      const project = self && projectOf(self.group);
      const peers = registry.data.sessions
        .filter((session) => !session.archivedAt && (session === self || takesMessages(session)))
        .filter(({ group }) => all || project === undefined || projectOf(group) === project);
      return { selfId: self?.id, project, peers: peers.map(({ id }) => view(id)) };
    },
  };
}
