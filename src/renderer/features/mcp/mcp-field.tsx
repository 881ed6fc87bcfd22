import { Check, Plus } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { targetOf } from '../../../shared/mcp.ts';
import { LABEL } from '../../ui/form.tsx';
import { useCatalogue } from './use-catalogue.ts';

interface McpFieldProps {
  value: string[];
  onChange(names: string[]): void;
}

/** The servers that a new session gets. It is left out while there are none to choose from. */
export function McpField({ value, onChange }: McpFieldProps): ReactNode {
  const servers = useCatalogue();
  const labelId = useId();
  if (!servers?.length) return null;
  return (
    <div role="group" aria-labelledby={labelId}>
      <span id={labelId} className={LABEL}>
        MCP servers
      </span>
      <div className="-m-1 flex max-h-24 flex-wrap gap-1.5 overflow-y-auto p-1">
        {servers.map((server) => {
          const { name } = server;
          const isChosen = value.includes(name);
          return (
            <button
              key={name}
              type="button"
              aria-pressed={isChosen}
              title={server.description ?? targetOf(server)}
              className="flex h-6.5 max-w-48 items-center gap-1 rounded-md border border-line-strong pr-2 pl-1.5 text-sm text-muted hover:bg-hover aria-pressed:border-faint aria-pressed:bg-selected aria-pressed:text-ink"
              onClick={() => onChange(isChosen ? value.filter((other) => other !== name) : [...value, name])}
            >
              {isChosen ? <Check /> : <Plus className="text-faint" />}
              <span className="truncate">{name}</span>
            </button>
          );
        })}
      </div>
    </div>
  );
}
