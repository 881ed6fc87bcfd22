import { Plus } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import { commandHint, Shortcut } from '../commands/command-button.tsx';
import { runCommand } from '../commands/run.ts';
import { commandById } from '../commands/table.ts';
import { attempt } from '../overlays/toast-store.ts';

/** What an empty home shows. Its button works at once; the checklist is a bundle of its own. */
export function Welcome({ title }: { title: string }): ReactNode {
  const [details, setDetails] = useState<typeof import('./details.tsx')>();
  useEffect(() => attempt(import('./details.tsx').then(setDetails)), []);
  return (
    <div className="flex h-full overflow-y-auto p-5">
      <div className="m-auto flex w-full max-w-140 flex-col gap-4">
        <div>
          <h2 className="text-lg font-semibold">{title}</h2>
          <p className="mt-1 text-muted">
            Sessions keep running when you quit, and Muster tells you when one needs you.
          </p>
        </div>
        <div className="flex min-h-77 flex-col rounded-lg border bg-chrome/50">
          {details && <details.Checklist />}
        </div>
        {details?.OFFERS.map((Offer, index) => (
          <Offer key={index} />
        ))}
        <div className="flex flex-wrap items-center gap-1.5">
          <Button
            data-autofocus
            variant="primary"
            title={commandHint('session.new')}
            className="mr-auto h-8"
            onClick={() => runCommand('session.new')}
          >
            <Plus />
            New session…
          </Button>
          {(['app.palette', 'app.shortcuts'] as const).map((id) => (
            <button
              key={id}
              type="button"
              className="flex h-7 items-center rounded-md px-2 text-sm text-muted hover:bg-hover"
              onClick={() => runCommand(id)}
            >
              {commandById(id).label}
              <Shortcut id={id} />
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}
