import type { Private } from '../sharing/masker.ts';

/** Masks what looks like a secret, and the values of those variables that are secrets. */
export async function withoutSecrets(texts: string[], variables: Private['variables']): Promise<string[]> {
  if (!texts.some(Boolean)) return texts;
  const { Masker } = await import('../sharing/masker.ts');
  const masker = new Masker({ homes: [], variables });
  await masker.learn(texts);
  return masker.mask(texts);
}
