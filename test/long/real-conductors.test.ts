import { testRealConductors } from '../automation/real-conductor.ts';

testRealConductors('codex', 'gemini', 'opencode', 'pi');
