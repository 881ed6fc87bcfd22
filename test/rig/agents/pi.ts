import { join } from 'node:path';
import { PREAPPROVED, shellQuote } from '../mock-model/steps.ts';
import { CLIS, FAKE_KEY, type Setup, type SetupInput } from './setup.ts';

/** Pi has no permission prompts, other than those that a user's extension adds. */
const CONFIRM_EXTENSION = `export default (pi) => {
  pi.on('tool_call', async ({ toolName, input }, { ui }) => {
    if (toolName !== 'bash' || input.command.startsWith('${PREAPPROVED} ')) return;
    if (!(await ui.confirm('Run this command?', input.command))) return { block: true, reason: 'Denied' };
  });
};
`;

/** Pi asks for trust only in a folder that has files of its own, such as .pi/settings.json. */
export function pi({ url, trusted }: SetupInput): Setup {
  const provider = {
    baseUrl: `${url}/v1`,
    api: 'openai-completions',
    apiKey: FAKE_KEY,
    models: [{ id: 'm1' }],
  };
  return {
    files: {
      '.pi/agent/models.json': { providers: { mock: provider } },
      '.pi/agent/settings.json': {
        defaultProvider: 'mock',
        defaultModel: 'm1',
        enableInstallTelemetry: false,
        // Otherwise a short conversation cannot be compacted.
        compaction: { keepRecentTokens: 10 },
      },
      '.pi/agent/trust.json': Object.fromEntries(trusted.map((folder) => [folder, true])),
      '.pi/agent/extensions/confirm.js': CONFIRM_EXTENSION,
    },
    env: { PI_OFFLINE: '1' },
    // It needs a newer Node than the sandbox's, and Electron holds one.
    launcher: `ELECTRON_RUN_AS_NODE=1 exec ${shellQuote(process.execPath)} ${shellQuote(join(CLIS, 'pi'))} "$@"`,
  };
}
