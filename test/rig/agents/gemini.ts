import { stringify } from 'smol-toml';
import { PREAPPROVED } from '../mock-model/steps.ts';
import { FAKE_KEY, type Setup, type SetupInput } from './setup.ts';

export function gemini({ url, trusted }: SetupInput): Setup {
  return {
    files: {
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        model: { name: 'gemini-3.8-flash' },
      },
      '.gemini/policies/allowed.toml': stringify({
        rule: [
          {
            toolName: 'run_shell_command',
            commandPrefix: PREAPPROVED,
            decision: 'allow',
            priority: 100,
            allowRedirection: true,
          },
        ],
      }),
      '.gemini/trustedFolders.json': Object.fromEntries(trusted.map((folder) => [folder, 'TRUST_FOLDER'])),
    },
    env: { GEMINI_API_KEY: FAKE_KEY, GOOGLE_GEMINI_BASE_URL: url },
  };
}
