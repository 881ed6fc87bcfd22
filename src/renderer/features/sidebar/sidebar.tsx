import { clsx } from 'clsx';
import { Plus, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { isMac } from '../../bridge.ts';
import { Divider } from '../../ui/divider.tsx';
import { useKeymap } from '../commands/bindings.ts';
import { CommandButton, commandHint, Shortcut } from '../commands/command-button.tsx';
import { runCommand } from '../commands/run.ts';
import { NeedsYou } from '../inbox/needs-you.tsx';
import { changeSidebar, SIDEBAR_WIDTH } from '../layout/operations.ts';
import { changeLayout, previewLayout, saveLayout, useLayout } from '../layout/store.ts';
import { OutsideSection } from '../outside/outside-section.tsx';
import { PageLinks } from '../pages/page-links.tsx';
import { FilterBar } from './filter-bar.tsx';
import { SelectionBar } from './selection-bar.tsx';
import { SessionTree } from './session-tree.tsx';

export function Sidebar(): ReactNode {
  const { width, visible } = useLayout((layout) => layout.sidebar);
  // For the hints.
  useKeymap();
  if (!visible) return null;
  return (
    <nav
      aria-label="Sidebar"
      style={{ width }}
      className="relative flex max-w-[45vw] shrink-0 flex-col border-r"
    >
      <div className={clsx('flex h-10 shrink-0 items-center px-1.5', isMac && 'title-bar pl-20')}>
        <button
          type="button"
          className="flex h-7 min-w-0 flex-1 items-center gap-2 rounded-md border bg-terminal px-[7px] text-sm text-faint hover:border-line-strong"
          onClick={() => runCommand('app.palette')}
        >
          <Search />
          <span className="truncate">Search or run…</span>
          {width >= 240 && <Shortcut id="app.palette" />}
        </button>
      </div>
      <div className="mx-1.5 mb-1 flex shrink-0 items-center gap-0.5">
        <NeedsYou />
        <PageLinks />
      </div>
      <FilterBar />
      <SessionTree />
      <SelectionBar />
      <OutsideSection />
      <div className="flex h-8 shrink-0 items-center gap-1 border-t px-1.5">
        <button
          type="button"
          title={commandHint('session.new')}
          className="flex h-6 flex-1 items-center gap-2 rounded-sm px-2 text-sm font-medium text-muted hover:bg-selected hover:text-ink"
          onClick={() => runCommand('session.new')}
        >
          <Plus /> New session
        </button>
        <CommandButton id="filter.text" />
        <CommandButton id="group.new" />
      </div>
      <Divider
        label="Resize sidebar"
        orientation="vertical"
        percent={(width / SIDEBAR_WIDTH.most) * 100}
        style={{ left: '100%', top: 0, bottom: 0 }}
        onMove={(pixels) => previewLayout((layout) => changeSidebar(layout, { width: pixels }))}
        onSettle={saveLayout}
        onReset={() => changeLayout((layout) => changeSidebar(layout, { width: SIDEBAR_WIDTH.usual }))}
      />
    </nav>
  );
}
