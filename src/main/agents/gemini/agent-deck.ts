import { type AgentDeckRules, argsIf } from '../agent-deck-rules.ts';

export const agentDeck: AgentDeckRules = {
  switches: ['yolo_mode'],
  carry: ({ section, data }) => ({
    args: argsIf((data.gemini_yolo_mode ?? section.yolo_mode) === true, '--yolo'),
    model: data.gemini_model,
    conversationId: data.gemini_session_id,
  }),
};
