import { PROFILES } from '../conformance/profiles/index.ts';
import { conformance } from '../conformance/suite.ts';

/** The rounds are spread over two files, so that two workers share them. */
export function repeatConformance(rounds: number[]): void {
  for (const round of rounds) {
    for (const profile of PROFILES) conformance(profile, 'all signals', `, round ${round}`);
  }
}
