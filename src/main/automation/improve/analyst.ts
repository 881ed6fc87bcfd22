import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MusterError } from '../../../shared/errors.ts';
import { isOpen } from '../../../shared/message.ts';
import type { Session } from '../../../shared/session.ts';
import { requireTool } from '../../agents/tools.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { ensurePrivateFolder } from '../../system/files.ts';
import type { AutomationParts } from '../automations.ts';

const REPLY_TIMEOUT_MS = 20 * 60_000;
const LOOK_EVERY_MS = 500;
/** Agents read the file that `@path` names into the prompt, with no tool and no question. */
const INERT_AT = '＠';

export interface Consultation {
  /** The same key finds the same session and message, as after a crash. */
  key: string;
  title: string;
  prompt: string;
  agent: string;
  model: string | undefined;
  /** With the same agent it is run as this one is, so that the transcripts stay within their account. */
  conductor: SessionRecord;
  signal: AbortSignal;
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}

async function open(
  parts: AutomationParts,
  { key, title, agent, model, conductor }: Consultation,
): Promise<string> {
  const path = join(dirname(parts.paths.registry), 'analysts');
  ensurePrivateFolder(path);
  const like = conductor.tool === agent ? conductor : undefined;
  const { id, hasStarted } = await parts.callOnce(key)('session.add', {
    path,
    title,
    parent: null,
    group: conductor.group,
    command: like?.command ?? agent,
    model: model ?? like?.model,
    wrapper: like?.wrapper,
    account: like?.launch?.account ?? like?.account,
    env: like?.env,
    envFile: like?.envFile,
  });
  if (hasStarted) return id;
  parts.registry.changeSession(id, { analystOf: conductor.conductor?.name, isMuted: true });
  await parts.callOnce(`${key}/start`)('session.start', { session: id });
  return id;
}

/** Trust in Muster's own empty folder allows nothing. Within a repository it might stand for all of that, so the user decides. */
async function getPastDialog(
  parts: AutomationParts,
  { id, tool, path, question, muted }: Session,
): Promise<void> {
  if (!question) return;
  const { trustDialog } = requireTool(parts.config.current, tool).textOnly ?? {};
  const isAboutFolder = question.kind === 'startup' && trustDialog?.test(question.summary);
  if (isAboutFolder && readdirSync(path).length === 0 && !isInRepository(path)) {
    await parts.callOnce()('session.answer', {
      session: id,
      questionId: question.id,
      answer: { kind: 'approve' },
    });
  } else if (muted === 'session') {
    parts.registry.changeSession(id, { isMuted: undefined });
  }
}

/** Puts one prompt to a new session that has no tools, and returns its reply. The caller removes the session. */
export async function consult(parts: AutomationParts, consultation: Consultation): Promise<string> {
  const { key, prompt, signal } = consultation;
  const session = await open(parts, consultation);
  signal.throwIfAborted();
  // As a message, since an argument would show in the list of processes.
  const { id } = await parts.callOnce(`${key}/send`)('message.send', {
    session,
    text: prompt.replaceAll('@', INERT_AT),
    awaited: 'reply',
    timeoutMs: REPLY_TIMEOUT_MS,
  });
  for (;;) {
    const message = await parts.mailbox.wait(id, 'reply', LOOK_EVERY_MS);
    signal.throwIfAborted();
    if (message.state === 'answered') return (message.reply ?? '').replaceAll(INERT_AT, '@');
    if (message.error?.code === 'TIMEOUT')
      throw new MusterError('TIMEOUT', 'The session gave no reply in 20 minutes.');
    if (!isOpen(message))
      throw new MusterError('NO_REPLY', message.error?.message ?? 'The session gave no reply.');
    await getPastDialog(parts, parts.view(session));
  }
}
