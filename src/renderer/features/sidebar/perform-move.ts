import { moveGroup, moveSessions } from '../undo/edits.ts';
import type { Move } from './moves.ts';

export function performMove(move: Move): void {
  if ('sessions' in move) moveSessions(move.sessions);
  else moveGroup(move.group);
}
