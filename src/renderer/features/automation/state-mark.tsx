import { Pause } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Automation } from '../../../shared/automation.ts';
import { StateIcon } from '../sessions/state-icon.tsx';

export const STATE_NAMES: Record<Automation['state'], string> = {
  active: 'Active',
  trouble: 'In trouble',
  paused: 'Paused',
  done: 'Done',
  stopped: 'Stopped',
};

const SHAPES = { active: 'working', trouble: 'failed', done: 'finished', stopped: 'stopped' } as const;

/** Goes beside the state's name. */
export function StateMark({ state }: Pick<Automation, 'state'>): ReactNode {
  if (state === 'paused') return <Pause className="fill-current stroke-none text-faint" />;
  return <StateIcon state={SHAPES[state]} completion={{ status: 'ok', summary: '' }} decorative />;
}
