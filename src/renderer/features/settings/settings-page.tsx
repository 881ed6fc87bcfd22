import { FileCode } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { runCommand } from '../commands/run.ts';
import { PageFrame } from '../pages/page-frame.tsx';
import { type PageProps, usePage } from '../pages/store.ts';
import { useConfig } from './config-store.ts';
import { SECTIONS } from './sections.ts';

export function SettingsPage({ section }: PageProps<'settings'>): ReactNode {
  const config = useConfig();
  const current = SECTIONS.find(({ id }) => id === section) ?? SECTIONS[0];
  const openFile = (
    <Button className="ml-auto h-6" title={config?.path} onClick={() => runCommand('app.configFile')}>
      <FileCode className="text-faint" />
      Open config.toml
    </Button>
  );
  return (
    <PageFrame title="Settings" controls={openFile}>
      <Tabs.Root
        orientation="vertical"
        value={current.id}
        className="flex min-h-0 flex-1"
        onValueChange={(id) => usePage.setState({ page: { name: 'settings', section: id } })}
      >
        <Tabs.List
          aria-label="Sections"
          className="flex shrink-0 flex-col gap-px overflow-y-auto border-r p-2 @lg:w-40 @3xl:w-48"
        >
          {SECTIONS.map(({ id, label, icon: Icon }) => (
            <Tabs.Trigger
              key={id}
              value={id}
              title={label}
              data-autofocus={id === current.id || undefined}
              className="flex h-7.5 shrink-0 items-center gap-2.5 rounded-md px-2.5 text-muted hover:bg-hover focus-visible:-outline-offset-1 aria-selected:bg-selected aria-selected:text-ink"
            >
              <Icon />
              <span className="truncate @max-lg:sr-only">{label}</span>
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <Tabs.Content
          key={current.id}
          value={current.id}
          className="relative min-w-0 flex-1 overflow-y-auto focus-visible:-outline-offset-2"
        >
          <div className="mx-auto max-w-180 px-4 py-6 @3xl:px-8">
            <h2 className="mb-4 text-lg font-semibold">{current.label}</h2>
            {config && <current.View />}
          </div>
        </Tabs.Content>
      </Tabs.Root>
    </PageFrame>
  );
}
