import { hash, randomInt } from 'node:crypto';

/** Without those that are easily taken for one another. */
const ALPHABET = 'ABCDEFGHJKMNPQRSTUVWXYZ23456789';
const CODE = /^(?:\/start(?:@\w+)? +|\S*@\w+ +)?`?([a-z\d]{4}-[a-z\d]{4}-[a-z\d]{4})`?$/i;

/** About 59 bits, which no service's rate limit lets anyone guess. */
export function newCode(): string {
  const group = (): string => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
  return [group(), group(), group()].join('-');
}

/** Only this is stored. */
export const digestOf = (code: string): string => hash('sha256', code.toUpperCase());

/** The code that a message consists of, alone, after a mention, or as a link's `/start` sends it. */
export function codeIn(text: string): string | undefined {
  return text.length < 200 ? CODE.exec(text.trim())?.[1] : undefined;
}
