import { Settings } from 'lucide-react';
import { describePreset, savedIn } from '../../../shared/saved.ts';
import { call } from '../../bridge.ts';
import type { Choice } from '../../ui/pick-list.tsx';
import { showSession } from '../layout/store.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { openPage } from '../pages/store.ts';
import { readConfig } from '../settings/config-store.ts';
import { getSession } from '../workspace/store.ts';

function choice(name: string, detail: string, pick: () => void): Choice {
  const content = (
    <>
      <span className="max-w-3/5 shrink-0 truncate">{name}</span>
      <span className="truncate text-sm text-faint">{detail.slice(0, 200)}</span>
    </>
  );
  return { key: name, section: '', name, keywords: detail.slice(0, 1000), content, pick };
}

function offer(title: string, section: 'prompts' | 'presets', saved: Choice[]): void {
  const label = saved.length > 0 ? `Edit ${section}…` : `There are no ${section} yet. Add one…`;
  const content = (
    <>
      <Settings className="text-faint" />
      {label}
    </>
  );
  const edit = {
    key: '',
    section: '',
    name: label,
    content,
    pick: () => openPage({ name: 'settings', section }),
  };
  const emptyText = 'Nothing matches. Try part of a name or of the text.';
  openOverlay({ kind: 'pick', title, emptyText, choices: () => [...saved, edit] });
}

/** Opens the form, filled in, so that the user sees what will start. */
export async function pickPreset(): Promise<void> {
  const choices = [...savedIn(await readConfig(), 'presets')].map(([name, preset]) =>
    choice(name, describePreset(preset), () => openOverlay({ kind: 'new-session', preset })),
  );
  offer('New session from preset…', 'presets', choices);
}

/** As a paste, which leaves it to the user to add to it and press Enter. */
async function insert(sessionId: string, text: string): Promise<void> {
  // A dialog would take the text for its keys.
  if (getSession(sessionId)?.state === 'blocked')
    throw new Error('The agent is asking something. Answer that first, and insert the prompt then.');
  showSession(sessionId);
  await call('session.press', { session: sessionId, paste: text.trimEnd(), keys: [] });
}

export async function pickPrompt(sessionId: string): Promise<void> {
  const choices = [...savedIn(await readConfig(), 'prompts')]
    .filter(([, text]) => text.trim())
    .map(([name, text]) => choice(name, text, () => attempt(insert(sessionId, text))));
  offer('Insert saved prompt…', 'prompts', choices);
}
