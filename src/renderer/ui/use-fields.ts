import { useState } from 'react';

interface Fields<Draft> {
  draft: Draft;
  change(fields: Partial<Draft>): void;
  /** The props of a text field or a select. */
  bind<Key extends keyof Draft>(key: Key): { value: Draft[Key]; onChange(value: Draft[Key]): void };
  /** The props of a checkbox. */
  tick<Key extends keyof Draft>(key: Key): { checked: Draft[Key]; onChange(checked: Draft[Key]): void };
}

/** What a form holds. */
export function useFields<Draft extends object>(initial: Draft | (() => Draft)): Fields<Draft> {
  const [draft, setDraft] = useState(initial);
  const change = (fields: Partial<Draft>): void => setDraft((now) => ({ ...now, ...fields }));
  const setter = (key: keyof Draft) => (value: unknown) => change({ [key]: value } as Partial<Draft>);
  return {
    draft,
    change,
    bind: (key) => ({ value: draft[key], onChange: setter(key) }),
    tick: (key) => ({ checked: draft[key], onChange: setter(key) }),
  };
}
