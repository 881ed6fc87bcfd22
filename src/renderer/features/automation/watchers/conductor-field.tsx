import { type ReactNode, useState } from 'react';
import { type Option, optionsOf, SelectField } from '../../../ui/form.tsx';
import { useConductorNames } from '../form-choices.ts';

/** The chosen conductor, which is empty while there is none, and the field that chooses it. */
export function useConductorField(): [string, ReactNode] {
  const names = useConductorNames();
  const [chosen, setChosen] = useState('');
  const conductor = names.includes(chosen) ? chosen : (names[0] ?? '');
  const options: Option[] = conductor ? optionsOf(names) : [['', 'Set one up first']];
  return [
    conductor,
    <SelectField
      key="conductor"
      label="Conductor"
      value={conductor}
      options={options}
      onChange={setChosen}
    />,
  ];
}
