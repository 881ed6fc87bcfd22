import { Layers, Plus, Trash2 } from 'lucide-react';
import { DEFAULT_PROFILE, type Profile, PROFILE_NAME } from '../../../shared/profile.ts';
import { call } from '../../bridge.ts';
import type { Choice } from '../../ui/pick-list.tsx';
import { Tick } from '../../ui/tick.tsx';
import type { Command } from '../commands/command.ts';
import { openOverlay } from '../overlays/store.ts';
import { announce, attempt } from '../overlays/toast-store.ts';
import { StateCounts } from '../sessions/state-counts.tsx';
import { shortPath, useWorkspace } from '../workspace/store.ts';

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

/** Offers the profiles that `applies` accepts, if there are any. */
function onProfile(
  title: string,
  applies: (profile: Profile) => boolean,
  act: (name: string) => void,
): Command['action'] {
  const found = (): Profile[] => useWorkspace.getState().profiles.filter(applies);
  const choices = (): Choice[] =>
    found().map((profile) => ({ ...profileChoice(profile), pick: () => act(profile.name) }));
  const pick = (): void =>
    openOverlay({ kind: 'pick', title, emptyText: 'No such profile can be chosen here.', choices });
  return () => (found().length > 0 ? pick : undefined);
}

function makeDefault(name: string): void {
  attempt(
    call('profile.setDefault', { name }).then(() =>
      announce(`“${name}” is now used where no profile is named.`),
    ),
  );
}

function remove(name: string): void {
  openOverlay({
    kind: 'confirm',
    title: `Delete the profile “${name}”?`,
    text: 'Its sessions leave Muster. What it stored is moved aside, and no file in a project is deleted.',
    action: 'Delete profile',
    onConfirm: () =>
      attempt(
        call('profile.delete', { name }).then(({ keptAs }) =>
          announce(`Deleted “${name}”. What it stored is kept in ${shortPath(keptAs)}.`),
        ),
      ),
  });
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
  {
    id: 'profile.default',
    label: 'Set the default profile…',
    icon: Layers,
    menu: 'File',
    notInMenuBar: true,
    action: onProfile('Make which profile the default?', ({ isDefault }) => !isDefault, makeDefault),
  },
  {
    id: 'profile.delete',
    label: 'Delete a profile…',
    icon: Trash2,
    menu: 'File',
    notInMenuBar: true,
    action: onProfile(
      'Delete which profile?',
      ({ name, isDefault }) => !isDefault && name !== DEFAULT_PROFILE,
      remove,
    ),
  },
] as const satisfies Command[];
