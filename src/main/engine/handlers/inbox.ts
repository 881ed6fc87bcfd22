import { realpath } from 'node:fs/promises';
import { contract } from '../../../shared/contract.ts';
import { AdvisedError, MusterError } from '../../../shared/errors.ts';
import { type InboxItem, isRequest, type ItemDetail } from '../../../shared/inbox.ts';
import type { Message } from '../../../shared/message.ts';
import { withoutDoneLines } from '../../agents/sentinel.ts';
import type { Automations } from '../../automation/automations.ts';
import { dismiss, takesReply } from '../../automation/replies.ts';
import { retryPrompt } from '../../inbox/retry.ts';
import { findSession } from '../../registry/find-session.ts';
import { findGroup } from '../../registry/groups.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { adapterOf, isFromAgent, refuseAgent } from '../../sessions/caller.ts';
import { readKeptOutput, tail } from '../../sessions/kept-output.ts';
import { editsAskedFor } from '../../sessions/questions.ts';
import { type EngineParts, type Handlers, type Named, type RequestContext, userOnly } from './handler.ts';
import { messageHandlers } from './messages.ts';
import { sessionChanges } from './session-changes.ts';

const [OUTPUT_LINES, OUTPUT_BYTES] = [20, 8000];

export function inboxHandlers(parts: EngineParts, automations: Automations): Handlers<Named<'inbox'>> {
  const { registry, statuses, inbox, escalations, quiet, view } = parts;

  /** An agent must not be able to keep anything from the user. */
  const byUser = userOnly(parts, 'change the inbox');

  const retryOf = ({ launch }: SessionRecord): 'turn' | 'restart' => (launch ? 'turn' : 'restart');

  const send = async ({ id }: SessionRecord, text: string, request: RequestContext): Promise<Message> =>
    messageHandlers(parts)['message.send'](
      contract['message.send'].input.parse({ session: id, text }),
      request,
    );

  const start = async ({ id }: SessionRecord, task: string | undefined, request: RequestContext) =>
    sessionChanges(parts)['session.start']({ session: id, task, assertDone: false, fresh: false }, request);

  /** Unless something newer has taken its place meanwhile. */
  function settle(item: InboxItem, { id }: SessionRecord): void {
    if (view(id).item?.id === item.id) statuses.see(id);
  }

  async function contentOf(item: InboxItem, session: SessionRecord): Promise<Partial<ItemDetail>> {
    const { question, completion, failure, preview } = view(session.id);
    if (isRequest(item)) {
      const edits = editsAskedFor(statuses.get(session.id));
      if (!edits) return { question };
      const { diffsOf } = await import('../../inbox/diffs.ts');
      const folder = session.launch?.guest?.cwd ?? (await realpath(session.path).catch(() => session.path));
      return { question, diffs: await diffsOf(edits, folder) };
    }
    const canReply = !!adapterOf(parts, session)?.takesTask;
    if (item.kind === 'finished') {
      const reply = withoutDoneLines(statuses.lastReply(session.id)?.text ?? preview ?? '').trim();
      return { reply, completion, canReply };
    }
    const printed = session.launch ? '' : readKeptOutput(parts, session.id, false);
    const output = tail(printed, OUTPUT_LINES, OUTPUT_BYTES).replace(/^\n+/, '');
    return { failure, retry: retryOf(session), output: output || undefined, canReply };
  }

  return {
    'inbox.list': async (_, { caller }) => {
      const isPrivate = ({ id }: InboxItem): boolean => !!escalations.get(id)?.isPrivate;
      const items = inbox.list();
      const hides = items.some(isPrivate) && (await isFromAgent(parts, caller));
      return {
        items: items.map((item) => (hides && isPrivate(item) ? { ...item, summary: '' } : item)),
        doNotDisturb: quiet.current,
      };
    },

    'inbox.get': async (input, { caller }) => {
      if (escalations.wasRaised(input.item)) {
        const escalation = escalations.find(input.item);
        if (escalation.isPrivate) await refuseAgent(parts, caller, 'read an event that was not routed');
        const canReply = takesReply(automations, escalation);
        return {
          item: inbox.findItem(input.item),
          escalation,
          canReply,
          draft: escalations.draft(input.item),
        };
      }
      const { item, session } = inbox.find(input.item);
      return { item, draft: inbox.drafts.get(session.id), ...(await contentOf(item, session)) };
    },

    'inbox.markRead': byUser(async (input) => {
      const item = inbox.findItem(input.item);
      if (isRequest(item))
        throw new MusterError(
          'INVALID_OPERATION',
          `"${item.title}" waits for an answer. Answer it, or snooze it.`,
        );
      if (item.kind === 'escalation') await dismiss(automations, item.id);
      else statuses.see(item.sessionId ?? '');
      return item;
    }),

    'inbox.markUnread': byUser((input) => {
      const { id, title } = findSession(registry, input.session);
      if (view(id).canMarkUnread) statuses.markUnread(id);
      const { item, state } = view(id);
      if (!item)
        throw new MusterError(
          'INVALID_OPERATION',
          `"${title}" has no reply or failure to bring back: it is ${state}.`,
        );
      inbox.snooze(item, undefined);
      return inbox.find(item.id).item;
    }),

    'inbox.snooze': byUser((input) => {
      const item = inbox.findItem(input.item);
      inbox.snooze(item, input.time === null ? undefined : Date.now() + input.time);
      return inbox.findItem(item.id);
    }),

    'inbox.reply': byUser(async (input, request) => {
      const { item, session } = inbox.find(input.item);
      // Typed into a shell, the words would run.
      if (isRequest(item) || !adapterOf(parts, session)?.takesTask)
        throw new MusterError('INVALID_OPERATION', `"${item.title}" takes no reply now. Nothing was sent.`);
      const message = session.launch
        ? await send(session, input.text, request)
        : (await start(session, input.text, request)).task;
      if (!message) throw new MusterError('DELIVERY_FAILED', `"${item.title}" did not take the reply.`);
      inbox.drafts.save(session.id, '');
      settle(item, session);
      return message;
    }),

    'inbox.retry': byUser(async (input, request) => {
      const { item, session } = inbox.find(input.item);
      if (item.kind !== 'failure') {
        throw new AdvisedError('INVALID_OPERATION', `"${item.title}" has not failed.`, {
          command: 'See "muster inbox".',
        });
      }
      const retry = retryOf(session);
      if (retry === 'restart') await start(session, undefined, request);
      else await send(session, await retryPrompt(session, adapterOf(parts, session)), request);
      settle(item, session);
      return { item, retry };
    }),

    'inbox.saveDraft': byUser(({ session, text }) =>
      inbox.drafts.save(findSession(registry, session).id, text),
    ),

    'inbox.muteSession': byUser(({ session, muted }) => {
      const { id } = findSession(registry, session);
      registry.changeSession(id, { isMuted: muted || undefined });
      return view(id);
    }),

    'inbox.muteGroup': byUser(({ group: name, muted }) => {
      const { groups } = registry.data;
      const group = { ...findGroup(groups, name), isMuted: muted || undefined };
      registry.change({ groups: groups.map((other) => (other.path === group.path ? group : other)) });
      return group;
    }),

    'inbox.doNotDisturb': byUser(({ on, time }) => {
      quiet.set(on ? { until: time && Date.now() + time } : null);
      return quiet.current;
    }),
  };
}
