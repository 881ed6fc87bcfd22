import { Layers, Plus } from 'lucide-react';
import { type Profile, PROFILE_NAME } from '../../../shared/profile.ts';
import { call } from '../../bridge.ts';
import type { Choice } from '../../ui/pick-list.tsx';
import { Tick } from '../../ui/tick.tsx';
import type { Command } from '../commands/command.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { StateCounts } from '../sessions/state-counts.tsx';
import { useWorkspace } from '../workspace/store.ts';

const NAME_HINT = 'Type a name of letters, digits, “_”, “.” and “-”, such as work.';

function profileChoice({ name, sessions, blocked, finished, error }: Profile): Choice {
  return {
    key: name,
    section: 'Profiles',
    name,
    content: (
      <>
        <Tick on={name === useWorkspace.getState().profile} />
        <span className="truncate">{name}</span>
        <span className="flex-1 text-sm whitespace-nowrap text-faint">
          {error ? 'Cannot be opened' : `${sessions || 'No'} ${sessions === 1 ? 'session' : 'sessions'}`}
        </span>
        <StateCounts counts={{ blocked, finished }} />
      </>
    ),
    pick: () => attempt(call('profile.show', { name })),
  };
}

function createChoice(label: string, keywords: string, pick: () => void): Choice {
  const content = (
    <>
      <Plus className="text-faint" />
      <span className="truncate">{label}</span>
    </>
  );
  // Found by keyword only, so that it comes after the profiles that match.
  return { key: ' new', section: 'Profiles', name: '+', keywords, content, pick };
}

function creating(name: string): Choice[] {
  if (!PROFILE_NAME.test(name)) return [];
  const create = (): void =>
    attempt(call('profile.create', { name }).then(() => call('profile.show', { name })));
  return [createChoice(`Create “${name}” and switch to it`, name, create)];
}

function nameNewProfile(): void {
  openOverlay({ kind: 'pick', title: 'Name the new profile…', emptyText: NAME_HINT, choices: creating });
}

function switcherChoices(query: string): Choice[] {
  const { profiles } = useWorkspace.getState();
  const existing = profiles.map(profileChoice);
  if (!query) return [...existing, createChoice('New profile…', '', nameNewProfile)];
  return profiles.some(({ name }) => name === query) ? existing : [...existing, ...creating(query)];
}

export const profileCommands = [
  {
    id: 'profile.switch',
    label: 'Switch profile…',
    icon: Layers,
    menu: 'File',
    action: () => () =>
      openOverlay({ kind: 'pick', title: 'Switch profile…', emptyText: NAME_HINT, choices: switcherChoices }),
  },
  { id: 'profile.new', label: 'New profile…', icon: Plus, menu: 'File', action: () => nameNewProfile },
] as const satisfies Command[];
