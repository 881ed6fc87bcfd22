import { PROFILES } from '../conformance/profiles/index.ts';
import { conformance } from '../conformance/suite.ts';

for (const profile of PROFILES) conformance(profile, 'hooks and screen');
