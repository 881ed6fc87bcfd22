import type { Automation } from '../../../shared/automation.ts';
import type { Conductor } from '../../../shared/conductor.ts';
import { statusLine } from '../../../shared/session.ts';
import { refOf } from './event.ts';

function stateOf({ session, isPaused, description }: Conductor): Pick<Automation, 'state' | 'summary'> {
  const isDown = session.state === 'stopped' || (!session.hasStarted && session.state !== 'queued');
  if (isPaused) return { state: 'paused', summary: 'Events are kept until it is resumed' };
  if (isDown) return { state: 'stopped', summary: 'Its session is not running' };
  if (session.state === 'blocked')
    return { state: 'trouble', summary: `Waits for you: ${statusLine(session) ?? 'see its terminal'}` };
  if (session.state === 'failed')
    return { state: 'trouble', summary: statusLine(session) ?? 'It has failed' };
  const isAtRest = session.state === 'idle' || session.state === 'finished';
  return { state: 'active', summary: isAtRest ? (description ?? 'Waits for news') : 'At work' };
}

export function automationOf(conductor: Conductor, waiting: number): Automation {
  const { name, description, session, sessionId, folder, heartbeatMs, mayApprove } = conductor;
  return {
    ...refOf(conductor),
    ...stateOf(conductor),
    name,
    sessionId,
    facts: {
      ...(description && { Description: description }),
      Agent: session.tool,
      ...(session.account && { Account: session.account }),
      Folder: folder,
      Heartbeat: heartbeatMs ? `Every ${Number((heartbeatMs / 60_000).toFixed(2))} min` : 'Off',
      'May approve': mayApprove ? 'Yes' : 'No',
      ...(waiting > 0 && { 'Messages waiting': String(waiting) }),
    },
  };
}
