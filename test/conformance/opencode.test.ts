import { opencode } from './profiles/opencode.ts';
import { conformance } from './suite.ts';

conformance(opencode, 'all signals');
