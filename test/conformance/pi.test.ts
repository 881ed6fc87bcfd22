import { pi } from './profiles/pi.ts';
import { conformance } from './suite.ts';

conformance(pi, 'all signals');
