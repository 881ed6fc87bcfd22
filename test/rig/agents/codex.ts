import { stringify } from 'smol-toml';
import { PREAPPROVED } from '../mock-model/steps.ts';
import { FAKE_KEY, type Setup, type SetupInput } from './setup.ts';

export function codex({ url, trusted }: SetupInput): Setup {
  return {
    files: {
      '.codex/config.toml': stringify({
        model: 'mock-model',
        model_provider: 'mock',
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        feedback: { enabled: false },
        // The daemon would outlive the test. Questions are otherwise for plan mode only.
        features: { daemon_auto_start: false, plugins: false, default_mode_request_user_input: true },
        model_providers: {
          mock: { name: 'mock', base_url: `${url}/v1`, env_key: 'MOCK_API_KEY', wire_api: 'responses' },
        },
        projects: Object.fromEntries(trusted.map((folder) => [folder, { trust_level: 'trusted' }])),
      }),
      '.codex/rules/default.rules': `prefix_rule(pattern = ["${PREAPPROVED}"], decision = "allow")\n`,
    },
    env: { MOCK_API_KEY: FAKE_KEY },
  };
}
