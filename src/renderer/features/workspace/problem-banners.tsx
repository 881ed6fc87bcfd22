import { TriangleAlert, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import { runCommand } from '../commands/run.ts';
import { useWorkspace } from './store.ts';

export function ProblemBanners(): ReactNode {
  const problems = useWorkspace((state) => state.problems);
  const [dismissed, setDismissed] = useState<string[]>([]);
  // A problem that was solved and comes back is shown again.
  const current = dismissed.filter((message) => problems.some((problem) => problem.message === message));
  if (current.length < dismissed.length) setDismissed(current);

  return problems
    .filter(({ message }) => !dismissed.includes(message))
    .map(({ source, message }) => (
      <div
        key={message}
        role="alert"
        data-problem={source}
        className="flex shrink-0 items-center gap-2.5 border-b bg-blocked/10 py-1.5 pr-2 pl-3"
      >
        <TriangleAlert className="text-blocked" />
        <p className="max-h-24 min-w-0 flex-1 overflow-y-auto text-sm wrap-anywhere select-text">{message}</p>
        {source === 'config' && <Button onClick={() => runCommand('app.settings')}>Open config.toml</Button>}
        <IconButton icon={X} label="Dismiss" onClick={() => setDismissed([...dismissed, message])} />
      </div>
    ));
}
