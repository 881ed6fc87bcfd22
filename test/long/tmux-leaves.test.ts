import { expect, test } from 'vitest';
import { processesMentioning } from '../rig/processes.ts';
import { useHost } from '../terminals/rig.ts';

test(
  'tmux ends with its host, also when a viewer’s client leaves at the same moment',
  { repeats: 200 },
  async () => {
    const rig = useHost('tmux');
    const { id } = await rig.sh('echo ready; exec cat');
    await (await rig.view(id)).untilPainted();
    await rig.host.dispose(id);
    await rig.host.close();
    await expect.poll(() => processesMentioning(rig.folder)).toEqual([]);
  },
);
