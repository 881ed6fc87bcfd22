import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../../shared/numbers.ts';
import { POOL, type Skill, type SkillSource } from '../../../shared/skills.ts';
import { call, desktop } from '../../bridge.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { attempt } from '../overlays/toast-store.ts';
import { SettingGroup, SettingRow } from '../settings/layout.tsx';
import { shortPath } from '../workspace/store.ts';
import { SkillBrowser } from './skill-browser.tsx';

const load = (): Promise<[SkillSource[], Skill[]]> =>
  Promise.all([call('skill.sources', {}), call('skill.list', {})]);

/** Named after its folder, or after the one above where that is just "skills". */
function sourceName(path: string, taken: SkillSource[]): string {
  const folder = path.split('/').findLast((name) => name && name !== 'skills') ?? '';
  const stem =
    folder
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[.-]+/, '')
      .slice(0, 50) || 'source';
  let name = stem;
  for (let number = 2; taken.some((source) => source.name === name); number++) name = `${stem}-${number}`;
  return name;
}

export function SkillsSection(): ReactNode {
  const { value: [sources, skills] = [[], []], error, reload } = useLoaded(load);

  function withFolder(act: (path: string) => Promise<unknown>): void {
    attempt(
      desktop('pickFolder', {})
        .then((path) => path && act(path))
        .then(reload),
    );
  }
  const addSource = (): void =>
    withFolder((path) => call('skill.addSource', { name: sourceName(path, sources), path: shortPath(path) }));

  return (
    <>
      <SettingGroup
        title="Sources"
        help={error ?? 'Folders of skills. Attach one to a session with Skills… in its menu.'}
        action={<Button onClick={addSource}>Add source…</Button>}
      >
        {sources.map(({ name, path, isOwn, exists }) => (
          <SettingRow
            key={name}
            label={name}
            help={shortPath(path)}
            error={isOwn && !exists ? 'The folder is gone.' : undefined}
          >
            {() => (
              <>
                <span className="mr-1 text-sm text-muted tabular-nums">
                  {count(skills.filter(({ source }) => source === name).length, 'skill')}
                </span>
                {name === POOL && (
                  <Button onClick={() => withFolder((folder) => call('skill.add', { path: folder }))}>
                    Copy one in…
                  </Button>
                )}
                {isOwn && (
                  <IconButton
                    icon={Trash2}
                    label={`Remove ${name}`}
                    onClick={() => attempt(call('skill.removeSource', { name }).then(reload))}
                  />
                )}
              </>
            )}
          </SettingRow>
        ))}
      </SettingGroup>
      {skills.length > 0 && (
        <SettingGroup title="Preview">
          <SkillBrowser skills={skills} />
        </SettingGroup>
      )}
    </>
  );
}
