import type { KeyboardEvent } from 'react';

/** Digits, and the letters of other scripts, go by their place on the keyboard. */
export function pageKeyOf({ key, code }: KeyboardEvent): string {
  if (key.length > 1) return key;
  const place = /^(?:Digit|Key)(.)$/.exec(code)?.[1];
  return (place && /[^ -~]/.test(key) ? place : key).toLowerCase();
}
