import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { Tool } from '../../../shared/workspace.ts';

/** The choice of a free command line. No tool has an empty name. */
export const OWN_COMMAND = '';

interface AgentPickerProps {
  tools: Tool[];
  value: string;
  onChange(name: string): void;
}

export function AgentPicker({ tools, value, onChange }: AgentPickerProps): ReactNode {
  const choices = [
    ...tools.map(({ name, label, executable }) => ({ name, label, missing: !executable })),
    { name: OWN_COMMAND, label: 'Command…', missing: false },
  ];
  return (
    <div role="radiogroup" aria-label="Agent" className="flex flex-wrap gap-1.5">
      {choices.map(({ name, label, missing }) => (
        <label
          key={name}
          className={clsx(
            'relative flex h-8 max-w-full items-center gap-1.5 rounded-md border px-3 outline-offset-1 outline-accent has-focus-visible:outline-[1.5px]',
            name === value ? 'border-accent bg-accent/12' : 'border-line-strong text-muted hover:bg-hover',
          )}
        >
          <input
            type="radio"
            name="agent"
            value={name}
            checked={name === value}
            className="absolute inset-0 size-full opacity-0"
            onChange={() => onChange(name)}
          />
          <span className="truncate">{label}</span>
          {missing && <span className="shrink-0 text-xs text-faint">not installed</span>}
        </label>
      ))}
    </div>
  );
}
