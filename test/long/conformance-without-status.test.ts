import { PROFILES } from '../conformance/profiles/index.ts';
import { conformance } from '../conformance/suite.ts';

for (const profile of PROFILES) conformance(profile, 'hooks and screen');

// Claude Code does this in `npm test`.
for (const profile of PROFILES.filter(({ agent }) => agent !== 'claude'))
  conformance(profile, 'screen rules alone');
