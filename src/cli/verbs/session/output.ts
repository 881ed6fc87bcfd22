import type { Session } from '../../../shared/session.ts';
import { ownSessionArgument, ownSessionRef } from '../../inputs.ts';
import { timestamp } from '../../output/session-json.ts';
import { hasColors, plainLines } from '../../output/text.ts';
import { verb, type Report } from '../../verb.ts';

const RESET_COLORS = '\x1b[0m';

function report(
  role: string,
  { session, text, at }: { session: Session; text: string; at?: number },
  shown: string,
): Report {
  return {
    json: () => ({
      success: true,
      session_id: session.id,
      session_title: session.title,
      tool: session.tool,
      role,
      content: text,
      timestamp: timestamp(at ?? Date.now()),
    }),
    text: () => shown,
    quiet: shown,
  };
}

export const output = verb({
  name: 'output',
  summary: "Print a session's last reply, or its terminal",
  arguments: { session: ownSessionArgument },
  flags: {
    pane: { help: 'print the screen and its scrollback; for an ended session, what was kept of them' },
  },
  quiet: 'the text',
  examples: ['muster session output api', 'muster session output api --pane | tail -20'],
  async run(input, { call, json }) {
    const session = ownSessionRef(input.session);
    if (!input.pane) {
      const reply = await call('session.lastReply', { session });
      return report('assistant', reply, plainLines(reply.text));
    }
    // A terminal's text holds no control sequence other than these colours.
    const colors = hasColors() && !json;
    const pane = await call('session.paneText', { session, colors });
    return report('pane', pane, colors && pane.text ? pane.text.trimEnd() + RESET_COLORS : pane.text);
  },
});
