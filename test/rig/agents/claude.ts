import { PREAPPROVED } from '../mock-model/steps.ts';
import { FAKE_KEY, type Setup, type SetupInput } from './setup.ts';

export function claude({ url, trusted }: SetupInput): Setup {
  return {
    files: {
      '.claude.json': {
        hasCompletedOnboarding: true,
        // This user has declined the offer to make auto mode, which asks no permission, their default.
        hasSeenAutoDefaultNudge: true,
        projects: Object.fromEntries(trusted.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
      },
      '.claude/settings.json': {
        permissions: { defaultMode: 'default', allow: [`Bash(${PREAPPROVED} *)`] },
        // Turning off non-essential traffic would otherwise switch it to the fullscreen renderer.
        tui: 'default',
      },
    },
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: FAKE_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
    },
  };
}
