import { clsx } from 'clsx';
import { Download } from 'lucide-react';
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
    ...tools.map(({ name, label, executable, version }) => ({ name, label, version, missing: !executable })),
    { name: OWN_COMMAND, label: 'Command…', version: undefined, missing: false },
  ].sort((a, b) => Number(a.missing) - Number(b.missing));
  return (
    <div role="radiogroup" aria-label="Agent" className="grid grid-cols-4 gap-1.5">
      {choices.map(({ name, label, version, missing }) => (
        <label
          key={name}
          title={missing ? `${label} is not installed` : version && `${label} ${version}`}
          className={clsx(
            'relative flex h-8 items-center justify-center gap-1.5 rounded-md border px-2 outline-offset-1 outline-accent has-focus-visible:outline-[1.5px]',
            name === value ? 'border-accent bg-accent/12' : 'border-line-strong hover:bg-hover',
            missing && 'border-dashed text-faint',
          )}
        >
          <input
            type="radio"
            name="agent"
            value={name}
            checked={name === value}
            className="absolute inset-0 z-10 size-full opacity-0"
            onChange={() => onChange(name)}
          />
          <span className="truncate">{label}</span>
          {missing && <Download role="img" aria-label="not installed" className="size-3" />}
        </label>
      ))}
    </div>
  );
}
