import { gemini } from '../conformance/profiles/gemini.ts';
import { opencode } from '../conformance/profiles/opencode.ts';
import { PROFILES } from '../conformance/profiles/index.ts';
import { conformance } from '../conformance/suite.ts';

for (const profile of PROFILES) conformance(profile, 'hooks and screen');

// The other three do this in `npm test`.
for (const profile of [gemini, opencode]) conformance(profile, 'screen rules alone');
