import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { ControlClient } from '../../src/main/terminals/tmux/control-client.ts';
import { tmuxExecutable, useHost } from './rig.ts';

const special = fc.constantFrom(
  ...'\n\r\t ;\'"\\$~#{}%=-\x1b\x7f',
  '#{pid}',
  '${HOME}',
  '%if',
  '\\;',
  '\n#',
  '\\101',
);
const text = fc.string({
  unit: fc.oneof(special, fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 })),
  minLength: 1,
});

test('any text reaches tmux as one unchanged argument', async () => {
  const rig = useHost('tmux');
  const { id } = await rig.sh('exec cat');
  const address = { executable: tmuxExecutable, socket: join(rig.folder, 'tmux.sock') };
  const client = await ControlClient.attach(address, ['attach', '-t', id], {
    output() {},
    notice() {},
    lost() {},
  });
  onTestFinished(() => client.close());
  const file = join(rig.folder, 'buffer');
  await fc.assert(
    fc.asyncProperty(text, async (value) => {
      await client.run([['set-buffer', '-b', 'text', '--', value]], () => {});
      rig.tmux('save-buffer', '-b', 'text', file);
      expect(readFileSync(file, 'utf8')).toBe(value);
    }),
    { seed: 1, numRuns: 200 },
  );
});
