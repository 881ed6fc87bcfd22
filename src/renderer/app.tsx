import { Component, type ReactNode } from 'react';
import { messageOf } from '../shared/errors.ts';
import { ChangesHost } from './features/changes/panel-host.tsx';
import { TabBar } from './features/layout/tab-bar.tsx';
import { OverlayHost } from './features/overlays/overlay-host.tsx';
import { Toasts } from './features/overlays/toasts.tsx';
import { PageHost } from './features/pages/page-host.tsx';
import { usePage } from './features/pages/store.ts';
import { PaneGrid } from './features/panes/pane-grid.tsx';
import { FolderDropHint } from './features/sessions/folder-drop.tsx';
import { Sidebar } from './features/sidebar/sidebar.tsx';
import { ProblemBanners } from './features/workspace/problem-banners.tsx';
import { StatusBar } from './features/workspace/status-bar.tsx';
import { Button } from './ui/button.tsx';
import { Notice } from './ui/notice.tsx';

export function Broken({ error, onRetry }: { error: unknown; onRetry(): void }): ReactNode {
  return (
    <Notice
      title="The window ran into a problem"
      text={`Your sessions are not affected. ${messageOf(error)}`}
    >
      <Button variant="primary" onClick={onRetry}>
        Try again
      </Button>
    </Notice>
  );
}

/** Behind a page no terminal is mounted, so none streams. */
function MainArea(): ReactNode {
  const page = usePage((state) => state.page);
  return (
    <>
      {page ? <PageHost page={page} /> : <TabBar />}
      <ProblemBanners />
      {!page && <PaneGrid />}
    </>
  );
}

export class App extends Component<object, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error) return <Broken error={error} onRetry={() => this.setState({ error: undefined })} />;
    return (
      <div className="flex h-full">
        <Sidebar />
        <main className="flex min-w-[min(420px,30vw)] flex-1 flex-col">
          <MainArea />
          <StatusBar />
        </main>
        <ChangesHost />
        <OverlayHost />
        <Toasts />
        <FolderDropHint />
      </div>
    );
  }
}
