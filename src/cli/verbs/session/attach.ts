import type { Call } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { sessionArgument, sessionRef } from '../../inputs.ts';
import { done } from '../../output/text.ts';
import { type Report, verb } from '../../verb.ts';

export const attachFlag = {
  attach: { help: 'show it in this terminal once it has started; Ctrl+Q detaches' },
};

/** Comes before any change, so that a refusal leaves nothing behind. */
export function requireTerminal(): void {
  if (process.stdin.isTTY && process.stdout.isTTY) return;
  throw new MusterError(
    'INVALID_OPERATION',
    'Attaching needs a terminal for both input and output. In a script, use "muster session output" and "muster session send".',
  );
}

export async function attachTo(call: Call, name: string): Promise<Report> {
  const { session, parting } = await (await import('../../attach/attach.ts')).attachTerminal(call, name);
  const { id, title } = session;
  const text =
    parting === 'detached'
      ? `Detached from "${title}". It runs on.`
      : `"${title}" has ended. "muster session output ${id} --pane" prints its last output.`;
  return done(text, { id, title, ended: parting === 'ended' });
}

export const attach = verb({
  name: 'attach',
  summary: 'Show a session in this terminal, and type into it',
  details: 'Ctrl+Q detaches, and the session runs on. An agent cannot use this.',
  arguments: { session: sessionArgument },
  examples: ['muster session attach api'],
  run({ session }, { call }) {
    requireTerminal();
    return attachTo(call, sessionRef(session));
  },
});
