import { failureOf } from '../failures.ts';
import type { ProgramStatus } from '../program-status.ts';
import type { AskedQuestion, Signal } from '../signals.ts';

function vagueQuestion({ id, kind }: ProgramStatus): AskedQuestion {
  if (id?.startsWith('startup/')) return { kind: 'startup', summary: 'Needs you to start', isVague: true };
  return kind === 'permission'
    ? { kind: 'permission', summary: 'Needs your permission', isVague: true }
    : { kind: 'question', summary: 'Has a question', isVague: true };
}

export function readProgramStatus(status: ProgramStatus): Signal[] {
  switch (status.state) {
    case 'working':
      return [{ kind: 'phase', phase: 'busy' }];
    case 'blocked':
      return [{ kind: 'phase', phase: 'waiting', question: vagueQuestion(status) }];
    case 'idle':
    case 'done':
      return [{ kind: 'phase', phase: 'idle' }];
    case 'error':
      // No hook tells of a failed turn. Its cause is in the transcript.
      return [
        { kind: 'ended', fallback: { kind: 'error', failure: failureOf('') } },
        { kind: 'phase', phase: 'idle' },
      ];
    default:
      return [];
  }
}
