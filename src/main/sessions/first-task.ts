import type { Monitor } from './monitor.ts';
import type { Services } from './services.ts';

/** Types a session's first task once its prompt is up, for a tool that cannot take it as an argument. */
export async function typeFirstTask({ registry, statuses }: Services, monitor: Monitor): Promise<void> {
  const { sessionId, launch } = monitor;
  const task = registry.session(sessionId)?.task;
  if (!task || launch.passedTask || statuses.get(sessionId)?.phase !== 'idle') return;
  // Struck from the record first: after a crash, a task is better typed by hand than run twice.
  registry.changeSession(sessionId, { task: undefined });
  await registry.saved();
  await monitor.send([{ paste: monitor.adapter.asPrompt?.(task) ?? task }, { keys: '\r' }]);
}
