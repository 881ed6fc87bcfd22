import { FileDiff } from 'lucide-react';
import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { Divider } from '../../ui/divider.tsx';
import { commandHint } from '../commands/command-button.tsx';
import { changeLayout, previewLayout, saveLayout, useLayout } from '../layout/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { closePanel, openPanel, PANEL_WIDTH, panelOf, withPanel } from './panel-layout.ts';

export function ChangesToggle(): ReactNode {
  const { visible } = useLayout(panelOf);
  return (
    <IconButton
      icon={FileDiff}
      label="Changes"
      title={commandHint('changes.toggle')}
      aria-pressed={visible}
      className="ml-auto aria-pressed:bg-selected aria-pressed:text-ink"
      onClick={visible ? closePanel : openPanel}
    />
  );
}

/** The panel's frame. What is in it is loaded when it first opens, which keeps it out of the launch. */
export function ChangesHost(): ReactNode {
  const { visible, width } = useLayout(panelOf);
  const [loaded, setLoaded] = useState<{ ChangesPanel: ComponentType }>();
  useEffect(() => {
    if (!visible || loaded) return;
    attempt(import('./panel.tsx').then(setLoaded));
  }, [visible, loaded]);
  if (!visible) return null;

  const resize = (pixels: number): void =>
    previewLayout(withPanel({ width: Math.max(window.innerWidth - pixels, PANEL_WIDTH.least) }));
  return (
    <aside
      aria-label="Changes"
      style={{ width, minWidth: PANEL_WIDTH.least }}
      className="@container relative border-l"
    >
      {loaded && <loaded.ChangesPanel />}
      <Divider
        label="Resize changes"
        orientation="vertical"
        percent={(width / PANEL_WIDTH.most) * 100}
        style={{ left: 0, top: 0, bottom: 0 }}
        onMove={resize}
        onSettle={saveLayout}
        onReset={() => changeLayout(withPanel({ width: PANEL_WIDTH.usual }))}
      />
    </aside>
  );
}
