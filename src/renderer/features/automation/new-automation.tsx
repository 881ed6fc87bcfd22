import type { ReactNode } from 'react';
import { openDialog, openOverlay } from '../overlays/store.ts';
import { KINDS } from './kinds.ts';

const OFFERS = Object.values(KINDS).flatMap(({ Form, ...kind }) =>
  Form ? { ...kind, open: () => openDialog(<Form />) } : [],
);

export function pickKind(): void {
  openOverlay({
    kind: 'pick',
    title: 'New automation…',
    emptyText: 'No kind of automation has that name.',
    choices: () =>
      OFFERS.map(({ label, icon: Icon, blurb, open }) => ({
        key: label,
        section: 'Kind',
        name: label,
        keywords: blurb,
        content: (
          <>
            <Icon className="text-muted" /> {label}
          </>
        ),
        pick: open,
      })),
  });
}

export function EmptyState(): ReactNode {
  return (
    <div className="m-auto flex w-full max-w-130 flex-col p-5">
      <h2 className="text-lg font-semibold">Nothing runs unattended yet</h2>
      <p className="mt-1 mb-4 text-muted">
        Automations go on when the window is closed, and after Quit. What they cannot settle comes to your
        inbox.
      </p>
      <div className="flex flex-col gap-1.5">
        {OFFERS.map(({ label, icon: Icon, blurb, open }) => (
          <button
            key={label}
            type="button"
            className="flex gap-3 rounded-md border px-3 py-2.5 text-left hover:bg-hover"
            onClick={open}
          >
            <Icon className="mt-0.5 text-muted" />
            <span>
              <span className="block font-medium">New {label.toLowerCase()}…</span>
              <span className="text-sm text-muted">{blurb}</span>
            </span>
          </button>
        ))}
      </div>
    </div>
  );
}
