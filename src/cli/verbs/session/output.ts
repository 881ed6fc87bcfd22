import { MusterError } from '../../../shared/errors.ts';
import { ownSessionArgument, ownSessionRef } from '../../inputs.ts';
import { hasColors } from '../../output/text.ts';
import { verb } from '../../verb.ts';

const RESET_COLORS = '\x1b[0m';

export const output = verb({
  name: 'output',
  summary: "Print a session's terminal",
  details: 'For a session that has ended, this is the output that was kept.',
  arguments: { session: ownSessionArgument },
  flags: { pane: { help: 'the screen and its scrollback (required)' } },
  quiet: 'the text',
  examples: ['muster session output api --pane', 'muster session output api --pane | tail -20'],
  async run(input, { call, json }) {
    if (!input.pane) throw new MusterError('INVALID_INPUT', "Add --pane to print the session's terminal.");
    const colors = hasColors() && !json;
    const { session, text } = await call('session.paneText', {
      session: ownSessionRef(input.session),
      colors,
    });
    const shown = colors && text ? text.trimEnd() + RESET_COLORS : text;
    return {
      json: () => ({
        success: true,
        session_id: session.id,
        session_title: session.title,
        tool: session.tool,
        role: 'pane',
        content: text,
        timestamp: new Date().toISOString(),
      }),
      text: () => shown,
      quiet: shown,
    };
  },
});
