import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { DeckImport, ImportedProfile, Remark } from '../../../shared/agent-deck.ts';
import { groupLabel } from '../../../shared/group.ts';
import { count } from '../../../shared/numbers.ts';

/** The command's report has them all. */
const MAX_ROWS = 200;
const MAX_SUBJECTS = 40;

interface FoldProps {
  title: string;
  detail: string;
  isOpenAtFirst?: boolean;
  children: ReactNode;
}

function Fold({ title, detail, isOpenAtFirst = false, children }: FoldProps): ReactNode {
  const [isOpen, setIsOpen] = useState(isOpenAtFirst);
  return (
    <details
      open={isOpen}
      aria-label={title}
      className="group"
      onToggle={(event) => setIsOpen(event.currentTarget.open)}
    >
      <summary className="flex h-8 list-none items-center gap-1.5 px-2 -outline-offset-2 hover:bg-hover">
        <ChevronRight className="text-faint group-open:rotate-90" />
        <span className="truncate font-medium">{title}</span>
        <span className="ml-auto shrink-0 pr-1 text-sm text-faint">{detail}</span>
      </summary>
      {isOpen && <div className="pr-3 pb-2.5 pl-7 text-sm select-text">{children}</div>}
    </details>
  );
}

function ProfileFold({ name, isNew, groups, sessions }: ImportedProfile): ReactNode {
  const detail = [
    isNew && 'new',
    groups.length > 0 && count(groups.length, 'group'),
    count(sessions.length, 'session'),
  ];
  return (
    <Fold title={`Profile ${name}`} detail={detail.filter(Boolean).join(' · ')}>
      <ul>
        {sessions.slice(0, MAX_ROWS).map(({ id, title, tool, group, branch }) => (
          <li key={id} className="grid h-6 grid-cols-[minmax(0,1fr)_5rem_10rem] items-center gap-3">
            <span title={title} className="truncate">
              {title}
              {branch && <span className="ml-2 text-faint">{branch}</span>}
            </span>
            <span className="truncate text-faint">{tool}</span>
            <span className="truncate text-right text-faint">{groupLabel(group)}</span>
          </li>
        ))}
      </ul>
      {sessions.length > MAX_ROWS && <p className="mt-1 text-faint">and {sessions.length - MAX_ROWS} more</p>}
      {sessions.length === 0 && (
        <p className="wrap-anywhere text-muted">{groups.join(', ') || 'It is empty.'}</p>
      )}
    </Fold>
  );
}

function RemarksFold({ title, remarks }: { title: string; remarks: Remark[] }): ReactNode {
  if (remarks.length === 0) return null;
  const total = remarks.reduce((sum, { subjects }) => sum + subjects.length, 0);
  return (
    <Fold title={title} detail={count(total, 'item')} isOpenAtFirst>
      <ul className="flex flex-col gap-2.5 wrap-anywhere">
        {remarks.map(({ text, subjects }) => (
          <li key={text}>
            <p>{text}</p>
            <p title={subjects.slice(0, MAX_SUBJECTS).join('\n')} className="mt-0.5 line-clamp-2 text-faint">
              {subjects.length > 3 && `${subjects.length} in all: `}
              {subjects.slice(0, MAX_SUBJECTS).join(', ')}
            </p>
          </li>
        ))}
      </ul>
    </Fold>
  );
}

export function ImportReport({ profiles, settings, notes, leftBehind }: DeckImport): ReactNode {
  return (
    <div className="shrink-0 divide-y overflow-hidden rounded-md border empty:hidden">
      {profiles.map((profile) => (
        <ProfileFold key={profile.name} {...profile} />
      ))}
      {settings.length > 0 && (
        <Fold title="Settings" detail={count(settings.length, 'setting')}>
          <ul className="font-mono leading-5 wrap-anywhere text-muted">
            {settings.map((key) => (
              <li key={key}>{key}</li>
            ))}
          </ul>
        </Fold>
      )}
      <RemarksFold title="Good to know" remarks={notes} />
      <RemarksFold title="Not carried over" remarks={leftBehind} />
    </div>
  );
}
