import type { ReactNode } from 'react';
import type { Work } from '../../../shared/worktree.ts';

const MAX_SHOWN = 100;

function Items({
  title,
  fate,
  items,
  isProse,
}: {
  title: string;
  fate: string;
  items: string[];
  isProse?: boolean;
}): ReactNode {
  if (items.length === 0) return null;
  return (
    <section aria-label={title}>
      <div className="mb-1.5 flex items-baseline gap-1.5 text-sm">
        <h3 className="font-medium text-muted">{title}</h3>
        <span className="text-faint tabular-nums">{items.length}</span>
        <span className="ml-auto text-faint">{fate}</span>
      </div>
      <ul className="max-h-27 overflow-y-auto rounded-md bg-hover px-2.5 py-1 text-sm/5 select-text">
        {items.slice(0, MAX_SHOWN).map((item, index) => (
          <li key={index} title={item} className={isProse ? 'truncate' : 'truncate font-mono'}>
            {item}
          </li>
        ))}
        {items.length > MAX_SHOWN && <li className="text-faint">and {items.length - MAX_SHOWN} more</li>}
      </ul>
    </section>
  );
}

interface WorkListProps {
  work: Work;
  /** What becomes of the commits, and of the uncommitted files. */
  commits: string;
  files: string;
  keepsFolder: boolean;
}

/** What exists only in a worktree, and what is to become of each part. */
export function WorkList({ work, commits, files, keepsFolder }: WorkListProps): ReactNode {
  return (
    <>
      <Items title="Unmerged commits" fate={commits} items={work.unmerged} isProse />
      <Items title="Uncommitted files" fate={files} items={[...work.uncommitted, ...work.repositories]} />
      {!keepsFolder && (
        <>
          <Items title="Ignored files found only here" fate="To be saved outside git" items={work.ignored} />
          <Items title="Packages and caches" fate="To be deleted" items={work.rebuildable} />
        </>
      )}
    </>
  );
}
