import { type AgentDeckRules, argsIf } from '../agent-deck-rules.ts';

export const agentDeck: AgentDeckRules = {
  switches: ['yolo_mode'],
  madeUpCommand: /\sfork\s/,
  carry: ({ section, data, options = {} }) => ({
    args: [
      ...argsIf((options.yolo_mode ?? section.yolo_mode) === true, '--yolo'),
      ...argsIf(options.reasoning_effort, '--config', `model_reasoning_effort=${options.reasoning_effort}`),
    ],
    model: options.model,
    conversationId: data.codex_session_id,
  }),
};
