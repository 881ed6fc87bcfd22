import { type AgentDeckRules, argsIf } from '../agent-deck-rules.ts';

const BYPASS = '--dangerously-skip-permissions';

export const agentDeck: AgentDeckRules = {
  switches: ['dangerous_mode', 'allow_dangerous_mode', 'auto_mode', 'use_chrome', 'use_teammate_mode'],
  madeUpCommand: /\s--(fork-session|resume|session-id)\b/,
  carry({ section, isHandWritten, data, options: own }) {
    const options = own ?? {
      ...section,
      skip_permissions: section.dangerous_mode ?? true,
      allow_skip_permissions: section.allow_dangerous_mode,
    };
    // The bypass is agent-deck's default, and its new-session dialog saves that into the session and the config.
    const isChosen = isHandWritten && section.dangerous_mode === true;
    const skips = options.skip_permissions === true;
    const mode =
      skips && isChosen
        ? [BYPASS]
        : options.auto_mode === true
          ? ['--permission-mode', 'auto']
          : argsIf(options.allow_skip_permissions === true, '--allow-dangerously-skip-permissions');
    return {
      args: [
        ...mode,
        ...argsIf(own?.effort, '--effort', own?.effort),
        ...argsIf(options.use_chrome === true, '--chrome'),
        ...argsIf(options.use_teammate_mode === true, '--teammate-mode', 'tmux'),
      ],
      model: own?.model,
      conversationId: data.claude_session_id || own?.resume_session_id,
      withheld: skips && !isChosen ? BYPASS : undefined,
    };
  },
};
