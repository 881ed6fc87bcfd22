const octal = (byte: number): string => `\\${byte.toString(8).padStart(3, '0')}`;

/** A path as terminals write a dropped one, which shells and agents both read back. */
export function quotePath(path: string): string {
  return path
    .replace(/[^\w/.,:@%+=\-\P{ASCII}\p{Cc}]/gu, '\\$&')
    .replace(/\p{Cc}+/gu, (controls) => `$'${[...new TextEncoder().encode(controls)].map(octal).join('')}'`);
}
