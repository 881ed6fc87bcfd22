import { clsx } from 'clsx';
import { Moon } from 'lucide-react';
import type { ReactNode } from 'react';
import { clockTime } from '../../ui/clock-time.ts';
import { CommandButton } from '../commands/command-button.tsx';
import { runCommand } from '../commands/run.ts';
import { useWorkspace } from '../workspace/store.ts';
import { showAside, useInbox } from './store.ts';

export const LIST_NAMES = { now: 'Needs you', aside: 'Set aside' };

const CHIP = 'flex h-6 shrink-0 items-center gap-1.5 rounded-sm px-2 text-sm whitespace-nowrap';

/** The page's title bar: its two lists, and how loud Muster may be. */
export function InboxControls({ counts }: { counts: Record<keyof typeof LIST_NAMES, number> }): ReactNode {
  const showsAside = useInbox((state) => state.showsAside);
  const quiet = useWorkspace(({ doNotDisturb }) => doNotDisturb);
  const hasSound = useWorkspace(({ settings }) => settings.notificationSound);
  return (
    <>
      <div className="mr-auto flex gap-0.5">
        {(['now', 'aside'] as const).map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={showsAside === (name === 'aside')}
            title={name === 'aside' ? 'Snoozed and muted (v)' : undefined}
            className={clsx(CHIP, 'text-muted hover:bg-hover aria-pressed:bg-selected aria-pressed:text-ink')}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => showAside(name === 'aside')}
          >
            {LIST_NAMES[name]} <span className="text-muted tabular-nums">{counts[name]}</span>
          </button>
        ))}
      </div>
      <button
        type="button"
        aria-pressed={!!quiet}
        title="Holds back notifications, sound and badges"
        className={clsx(CHIP, 'text-muted hover:bg-hover aria-pressed:bg-selected aria-pressed:text-ink')}
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => runCommand(quiet ? 'inbox.endQuiet' : 'inbox.quiet')}
      >
        <Moon />
        <span className="@max-xl:sr-only">
          Do not disturb{quiet?.until && ` until ${clockTime(quiet.until)}`}
        </span>
      </button>
      <CommandButton id={hasSound ? 'inbox.soundOff' : 'inbox.soundOn'} />
    </>
  );
}
