import { repeatConformance } from './repeat-conformance.ts';

repeatConformance([1, 3, 5, 7, 9]);
