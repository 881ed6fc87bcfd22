import { claude } from './profiles/claude.ts';
import { conformance } from './suite.ts';

conformance(claude, 'all signals');
conformance(claude, 'screen rules alone');
