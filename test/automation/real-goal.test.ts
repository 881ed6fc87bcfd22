import { testRealGoal } from './real-goal.ts';

testRealGoal(['claude']);
