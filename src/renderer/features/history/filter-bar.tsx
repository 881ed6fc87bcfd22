import { clsx } from 'clsx';
import { ChevronDown } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Project } from '../../../shared/history.ts';
import { call } from '../../bridge.ts';
import type { Option } from '../../ui/form.tsx';
import { useToolList } from '../settings/use-tool-list.ts';
import { shortPath } from '../workspace/store.ts';
import { setFilters } from './searching.ts';
import { useHistory } from './store.ts';

const PERIODS: Option[] = [
  ['', 'Any time'],
  ['1', 'Today'],
  ['7', 'Last 7 days'],
  ['30', 'Last 30 days'],
  ['90', 'Last 90 days'],
  ['365', 'Last year'],
];

interface FilterProps {
  label: string;
  value: string;
  options: Option[];
  onChange(value: string): void;
}

function Filter({ label, value, options, onChange }: FilterProps): ReactNode {
  return (
    <div className="relative flex min-w-0 items-center first:shrink-0 last:shrink-0">
      <select
        aria-label={label}
        value={value}
        className={clsx(
          'field-sizing-content h-6 max-w-52 min-w-0 appearance-none truncate rounded-sm pr-6 pl-2 text-sm *:bg-raised *:text-ink',
          value ? 'bg-selected text-ink' : 'text-muted hover:bg-hover',
        )}
        onChange={(event) => onChange(event.target.value)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute right-1.5 size-3! text-faint" />
    </div>
  );
}

export function FilterBar(): ReactNode {
  const { tool, project, days } = useHistory((state) => state.filters);
  const revision = useHistory((state) => state.index?.revision);
  const tools = useToolList();
  const [projects, setProjects] = useState<Project[]>([]);

  // The search reports an index that cannot be read.
  useEffect(() => void call('history.projects', {}).then(setProjects, () => {}), [revision]);
  const paths = new Set([...projects.map(({ path }) => path), project].filter(Boolean));
  return (
    <div className="flex max-w-3/5 min-w-0 gap-1">
      <Filter
        label="Agent"
        value={tool}
        options={[
          ['', 'All agents'],
          ...tools.filter(({ takesModel }) => takesModel).map(({ name, label }): Option => [name, label]),
        ]}
        onChange={(value) => setFilters({ tool: value })}
      />
      <Filter
        label="Project"
        value={project}
        options={[['', 'All projects'], ...[...paths].map((path): Option => [path, shortPath(path)])]}
        onChange={(value) => setFilters({ project: value })}
      />
      <Filter
        label="Date"
        value={`${days || ''}`}
        options={PERIODS}
        onChange={(value) => setFilters({ days: Number(value) })}
      />
    </div>
  );
}
