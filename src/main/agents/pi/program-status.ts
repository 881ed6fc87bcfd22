import { failureOf } from '../failures.ts';
import type { ProgramStatus } from '../program-status.ts';
import type { AskedQuestion, Signal } from '../signals.ts';
import { oneLine } from '../text.ts';
import { TRUST_DIALOG } from './screen.ts';

const IDLE: Signal = { kind: 'phase', phase: 'idle' };

const asksTrust = ({ state, message = '' }: ProgramStatus): boolean =>
  state === 'blocked' && TRUST_DIALOG.test(message);

function blocked(status: ProgramStatus): Signal {
  const summary = oneLine(status.message ?? '') || 'A dialog is open';
  // Not as a phase, so that the extension or the screen can still end the start-up.
  if (asksTrust(status)) return { kind: 'asked', question: { kind: 'startup', summary, isVague: true } };
  const kind = status.kind === 'permission' || status.kind === 'question' ? status.kind : 'dialog';
  const question: AskedQuestion = { kind, summary, isVague: true };
  return { kind: 'phase', phase: 'waiting', question };
}

export function readProgramStatus(status: ProgramStatus, previous: ProgramStatus | undefined): Signal[] {
  switch (status.state) {
    case 'working':
      return [{ kind: 'phase', phase: 'busy' }];
    case 'blocked':
      return [blocked(status)];
    case 'done':
      return [IDLE];
    case 'idle':
      // The first comes before Enter works.
      return !previous || previous.state === 'clear' || asksTrust(previous) ? [] : [IDLE];
    case 'error':
      if (previous?.message === 'Compacting context') return [IDLE];
      return [{ kind: 'ended', outcome: { kind: 'error', failure: failureOf(status.message ?? '') } }, IDLE];
    default:
      return [];
  }
}
