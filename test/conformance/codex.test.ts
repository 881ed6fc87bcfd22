import { codex } from './profiles/codex.ts';
import { conformance } from './suite.ts';

conformance(codex, 'all signals');
