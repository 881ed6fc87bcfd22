import { PREAPPROVED } from '../mock-model/steps.ts';
import { FAKE_KEY, type Setup, type SetupInput } from './setup.ts';

/** OpenCode has no trust dialog. */
export function opencode({ url }: SetupInput): Setup {
  return {
    files: {
      '.config/opencode/opencode.json': {
        model: 'mock/m1',
        small_model: 'mock/small',
        enabled_providers: ['mock'],
        permission: { bash: { '*': 'ask', [`${PREAPPROVED} *`]: 'allow' } },
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            models: { m1: {}, small: {} },
            options: { baseURL: `${url}/v1`, apiKey: FAKE_KEY },
          },
        },
      },
    },
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      // It tries to install a package at each start, and would wait over a minute for the network.
      npm_config_offline: 'true',
    },
  };
}
