import { repeatConformance } from './repeat-conformance.ts';

repeatConformance([2, 4, 6, 8, 10]);
