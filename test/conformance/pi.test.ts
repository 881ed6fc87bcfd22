import { pi } from './profiles/pi.ts';
import { conformance } from './suite.ts';

conformance(pi, 'all signals');
conformance(pi, 'screen rules alone');
