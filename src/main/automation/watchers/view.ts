import type { Automation } from '../../../shared/automation.ts';
import { type Watcher, WATCHER_FACTS, WATCHER_LABELS } from '../../../shared/watcher.ts';

export function automationOf(watcher: Watcher, isStopped: boolean): Automation {
  const { name, type, isRunning, problem, address, eventsPerHour, waiting, queued, refused } = watcher;
  const figures = [`${eventsPerHour} in the last hour`, waiting > 0 && `${waiting} waiting for you`];
  return {
    kind: 'watcher',
    id: name,
    name,
    state: isStopped ? 'stopped' : !isRunning ? 'paused' : problem ? 'trouble' : 'active',
    summary: problem ?? `${WATCHER_LABELS[type]}: ${figures.filter(Boolean).join(', ')}`,
    facts: {
      [WATCHER_FACTS.type]: WATCHER_LABELS[type],
      Address: address,
      ...(isRunning && { Health: watcher.health }),
      'Events per hour': String(eventsPerHour),
      ...(waiting > 0 && { [WATCHER_FACTS.waiting]: String(waiting) }),
      ...(queued > 0 && { 'Waiting for a conductor': String(queued) }),
      ...(refused > 0 && { 'Refused requests': String(refused) }),
    },
  };
}
