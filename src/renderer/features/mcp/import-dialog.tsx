import { type ReactNode, useState } from 'react';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { FormError, Warning } from '../../ui/form.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { useRequest } from '../forms/use-request.tsx';
import { closeAfter, closeOverlay } from '../overlays/store.ts';

const loadFound = () => call('mcp.import', { dryRun: true });

export function ImportServersDialog(): ReactNode {
  const { value: found, error: fault } = useLoaded(loadFound);
  const [unwanted, setUnwanted] = useState<string[]>([]);
  const { busy, error, run } = useRequest();

  const names =
    found?.servers.flatMap(({ name, outcome }) =>
      outcome === 'new' && !unwanted.includes(name) ? name : [],
    ) ?? [];
  return (
    <Dialog title="Import MCP servers" className="w-140" onClose={closeOverlay}>
      <div className="flex shrink-0 flex-col gap-3 px-5 pb-4 wrap-anywhere">
        <p className="text-muted">
          {!found
            ? 'Reading your agents’ configs…'
            : found.servers.length > 0
              ? 'These are in your agents’ own configs, which stay as they are.'
              : 'Your agents’ own configs have no servers. Add one by hand instead.'}
        </p>
        {!!found?.problems.length && <Warning>{found.problems.join(' ')}</Warning>}
      </div>
      <div className="min-h-0 overflow-y-auto">
        {found?.servers.map(({ name, agent, summary, outcome, reason }, index) => (
          <label key={index} className="flex items-center gap-3 border-t px-5 py-2">
            <input
              type="checkbox"
              className="accent-accent"
              disabled={outcome !== 'new'}
              checked={outcome === 'new' && names.includes(name)}
              onChange={({ target }) =>
                setUnwanted(target.checked ? unwanted.filter((other) => other !== name) : [...unwanted, name])
              }
            />
            <span className="min-w-0 flex-1">
              <span className="block truncate font-medium">{name}</span>
              <span className="block truncate text-sm text-muted">
                {reason
                  ? `Cannot be imported: ${reason}`
                  : outcome === 'present'
                    ? 'Already in Muster'
                    : summary}
              </span>
            </span>
            <span className="shrink-0 text-sm text-muted">{agent}</span>
          </label>
        ))}
      </div>
      <FormError message={error ?? fault} />
      <DialogFooter>
        <Button onClick={closeOverlay}>Cancel</Button>
        <Button
          variant="primary"
          disabled={names.length === 0}
          aria-busy={busy}
          onClick={() => void run(() => closeAfter(() => call('mcp.import', { names })))}
        >
          {names.length > 1 ? `Import ${names.length} servers` : 'Import'}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
