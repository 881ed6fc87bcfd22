import { useEffect, useReducer, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';

export interface Loaded<Value> {
  value?: Value;
  error?: string;
}

/**
 * What a request gives; empty while it is under way. It is made again when `load` is another function, and by
 * `reload`, during which the last outcome stays.
 */
export function useLoaded<Value>(load: () => Promise<Value>): Loaded<Value> & { reload(): void } {
  const [outcome, setOutcome] = useState<Loaded<Value> & { of?: typeof load }>({});
  const [round, reload] = useReducer((last: number) => last + 1, 0);
  useEffect(() => {
    let isCurrent = true;
    load().then(
      (value) => isCurrent && setOutcome({ value, of: load }),
      (error: unknown) => isCurrent && setOutcome({ error: messageOf(error), of: load }),
    );
    return () => void (isCurrent = false);
  }, [load, round]);
  return { ...(outcome.of === load && outcome), reload };
}
