import { gemini } from './profiles/gemini.ts';
import { conformance } from './suite.ts';

conformance(gemini, 'all signals');
