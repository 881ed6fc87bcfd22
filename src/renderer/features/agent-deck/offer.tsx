import { Import } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { runCommand } from '../commands/run.ts';
import { attempt } from '../overlays/toast-store.ts';
import { useDeckOffer } from './store.ts';

export function AgentDeckOffer(): ReactNode {
  const isOffered = useDeckOffer();
  useEffect(() => {
    attempt(
      call('agentDeck.find', {}).then(({ isFound, wasImported }) =>
        useDeckOffer.setState(isFound && !wasImported, true),
      ),
    );
  }, []);
  if (!isOffered) return null;
  return (
    <section
      aria-label="agent-deck"
      className="flex items-center gap-2.5 rounded-lg border bg-chrome/50 px-3 py-2.5"
    >
      <Import className="text-accent" />
      <div className="min-w-0 flex-1">
        <h3 className="font-medium">Coming from agent-deck?</h3>
        <p className="text-sm text-muted">Bring your sessions, groups and settings along.</p>
      </div>
      <Button onClick={() => runCommand('agentDeck.import')}>Preview import…</Button>
    </section>
  );
}
