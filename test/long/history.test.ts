import { describeHistoryOf } from '../history/real-agent.ts';

for (const name of ['codex', 'gemini', 'opencode', 'pi'] as const) describeHistoryOf(name);
