import { testRealConductors } from './real-conductor.ts';

testRealConductors('claude');
