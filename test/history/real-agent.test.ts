import { describeHistoryOf } from './real-agent.ts';

// The other agents are in test/long.
describeHistoryOf('claude');
