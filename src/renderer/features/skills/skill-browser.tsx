import { clsx } from 'clsx';
import { Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useCallback, useId, useState } from 'react';
import type { ProjectSkill } from '../../../shared/skills.ts';
import { call } from '../../bridge.ts';
import { Warning } from '../../ui/form.tsx';
import { Markdown } from '../../ui/markdown.tsx';
import { search } from '../../ui/search.ts';
import { useLoaded } from '../../ui/use-loaded.ts';
import { Tick } from '../../ui/tick.tsx';
import { shortPath } from '../workspace/store.ts';

export type ShownSkill = ProjectSkill & { isAttached?: boolean };

/** Typing reaches the rest. */
const MAX_SHOWN = 200;
const keyOf = ({ source, name }: ShownSkill): string => `${source}/${name}`;

function Preview({
  skill,
  session,
  action,
}: {
  skill: ShownSkill;
  session?: string;
  action: ReactNode;
}): ReactNode {
  const { name, source, isAttached } = skill;
  const { value, error } = useLoaded(
    useCallback(
      () => call('skill.show', isAttached ? { name, session } : { name, source }),
      [name, source, session, isAttached],
    ),
  );
  const others = value?.files.filter((file) => file !== 'SKILL.md') ?? [];
  return (
    <section
      aria-label="Preview"
      tabIndex={0}
      className="min-w-0 flex-1 overflow-y-auto p-4 focus-visible:-outline-offset-1"
    >
      <div className="flex items-start gap-3">
        <div className="min-w-0 flex-1 select-text">
          <h3 className="truncate font-semibold">{name}</h3>
          <p className="truncate text-sm text-faint">{shortPath(skill.path)}</p>
        </div>
        {action}
      </div>
      <div className="mt-3 flex flex-col gap-3">
        {(error ?? skill.problem) && <Warning>{error ?? skill.problem}</Warning>}
        {skill.description && <p className="wrap-anywhere text-muted select-text">{skill.description}</p>}
        {others.length > 0 && (
          <p className="text-sm wrap-anywhere text-faint">Comes with {others.join(', ')}</p>
        )}
        {value?.text && <Markdown text={value.text} className="border-t pt-3" />}
      </div>
    </section>
  );
}

interface SkillBrowserProps {
  skills: ShownSkill[];
  /** The session whose folder holds the attached ones. */
  session?: string;
  /** For Enter. */
  onPick?(skill: ShownSkill): void;
  action?(skill: ShownSkill): ReactNode;
}

/** A list of skills beside the text of the one under the cursor. */
export function SkillBrowser({ skills, session, onPick, action }: SkillBrowserProps): ReactNode {
  const id = useId();
  const [query, setQuery] = useState('');
  const [cursor, setCursor] = useState<string>();
  const findable = skills.map((skill) => ({
    ...skill,
    keywords: `${skill.source ?? ''} ${skill.description}`,
  }));
  const shown = search(findable, query).slice(0, MAX_SHOWN);
  const active = shown.find((skill) => keyOf(skill) === cursor) ?? shown[0];
  const index = active ? shown.indexOf(active) : -1;

  function onKeyDown(event: KeyboardEvent): void {
    if (!active || event.nativeEvent.isComposing) return;
    if (event.key === 'Enter') {
      if (!event.repeat) onPick?.(active);
    } else if (event.key === 'ArrowDown') setCursor(keyOf(shown[index + 1] ?? active));
    else if (event.key === 'ArrowUp') setCursor(keyOf(shown[index - 1] ?? active));
    else return;
    event.preventDefault();
  }

  return (
    <div className="flex h-105 min-h-0">
      <div className="flex w-2/5 max-w-64 shrink-0 flex-col border-r">
        <div className="flex shrink-0 items-center gap-2 border-b px-3 text-faint focus-within:text-accent">
          <Search />
          <input
            role="combobox"
            aria-label="Find a skill"
            aria-expanded
            aria-controls={id}
            aria-activedescendant={active && `${id}-${index}`}
            placeholder="Find a skill…"
            spellCheck={false}
            value={query}
            className="h-9 min-w-0 flex-1 text-ink outline-none"
            onChange={(event) => setQuery(event.target.value)}
            onKeyDown={onKeyDown}
          />
        </div>
        <div
          id={id}
          role="listbox"
          aria-label="Skills"
          className="scroll-py-1.5 overflow-y-auto p-1.5 empty:hidden"
        >
          {shown.map((skill, at) => (
            <div
              key={keyOf(skill)}
              id={`${id}-${at}`}
              ref={
                skill === active ? (element) => void element?.scrollIntoView({ block: 'nearest' }) : undefined
              }
              role="option"
              aria-label={skill.name}
              aria-selected={skill === active}
              aria-checked={session ? !!skill.isAttached : undefined}
              className={clsx(
                'flex h-7 items-center gap-2 rounded-md px-2',
                skill === active ? 'bg-selected' : 'hover:bg-hover',
              )}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => setCursor(keyOf(skill))}
            >
              {session && <Tick on={!!skill.isAttached} />}
              <span className="min-w-0 flex-1 truncate">{skill.name}</span>
              <span className="max-w-20 truncate text-xs text-muted">{skill.source ?? 'project'}</span>
            </div>
          ))}
        </div>
      </div>
      {active ? (
        <Preview key={keyOf(active)} skill={active} session={session} action={action?.(active)} />
      ) : (
        <p className="m-auto text-muted">No skill matches. Try other words.</p>
      )}
    </div>
  );
}
