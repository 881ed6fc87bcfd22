import { MusterError } from '../../shared/errors.ts';

export function unknownTerminal(id: string): MusterError {
  return new MusterError('NOT_FOUND', `The terminal ${id} is gone. Start its session again.`);
}
