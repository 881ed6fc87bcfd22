import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { attempt } from '../overlays/toast-store.ts';
import type { Page, PageProps } from './store.ts';

/** Each page is a bundle of its own, which keeps it out of the launch. */
const PAGES: { [Name in Page['name']]?: () => Promise<ComponentType<PageProps<Name>>> } = {
  inbox: async () => (await import('../inbox/inbox-page.tsx')).InboxPage,

  overview: async () => (await import('../overview/overview-page.tsx')).OverviewPage,

  history: async () => (await import('../history/history-page.tsx')).HistoryPage,

  usage: async () => (await import('../usage/usage-page.tsx')).UsagePage,

  automation: async () => (await import('../automation/automation-page.tsx')).AutomationPage,

  settings: async () => (await import('../settings/settings-page.tsx')).SettingsPage,
  setup: async () => (await import('../setup/setup-page.tsx')).SetupPage,
};

export function PageHost({ page }: { page: Page }): ReactNode {
  const [loaded, setLoaded] = useState<Partial<Record<Page['name'], ComponentType<Page>>>>({});
  const { name } = page;
  const View = loaded[name];
  useEffect(() => {
    const loading = View ? undefined : PAGES[name]?.();
    if (loading) attempt(loading.then((view) => setLoaded((all) => ({ ...all, [name]: view }))));
  }, [name, View]);
  return View ? <View {...page} /> : <div className="flex-1 bg-terminal" />;
}
