import { type AgentDeckRules, argsIf } from '../agent-deck-rules.ts';

export const agentDeck: AgentDeckRules = {
  switches: ['default_agent'],
  carry({ section, data, options }) {
    const agent = options ? options.agent : section.default_agent;
    return {
      args: argsIf(agent, '--agent', agent),
      model: options?.model,
      conversationId: data.opencode_session_id || options?.resume_session_id,
    };
  },
};
