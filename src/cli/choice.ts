import { MusterError } from '../shared/errors.ts';

/** What was given for a flag or an argument, if it is among its choices. */
export function oneOf<Choice extends string>(
  name: string,
  given: string,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((one) => one === given);
  if (choice !== undefined) return choice;
  // A long one may be a token in the wrong place.
  const instead = given.length <= 24 ? `, not "${given}"` : '';
  throw new MusterError('INVALID_INPUT', `${name} must be one of ${choices.join(', ')}${instead}.`);
}
