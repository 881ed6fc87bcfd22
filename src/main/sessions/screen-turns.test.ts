import { expect, test } from 'vitest';
import { factsOfReading } from './screen-turns.ts';
import { initialStatus } from './status.ts';
import { TypedText } from './typed-text.ts';

const REPLY = { kind: 'reply', text: 'It is under way' } as const;

test('a reply that is found after an idle screen ends no turn while the screen has become busy', async () => {
  const typed = new TypedText();
  typed.addKeys(Buffer.from('work in the background\r'), true);
  const readIdle = (isBusyNow) =>
    factsOfReading(
      { phase: 'idle' },
      {
        status: { ...initialStatus(0), phase: 'idle' },
        typed,
        hasTranscript: true,
        hasHooks: () => false,
        lookUp: async () => REPLY,
        isBusyNow: async () => isBusyNow,
      },
    );
  expect(await readIdle(true)).toEqual([]);
  expect(await readIdle(false)).toMatchObject([
    { kind: 'prompted' },
    { kind: 'ended', outcome: REPLY },
    { kind: 'screen' },
  ]);
});
