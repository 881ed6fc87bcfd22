import { Folder } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { onHost } from '../../../shared/host.ts';
import { desktop } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { KeyHint } from '../commands/key-cap.tsx';
import { machineOf } from '../hosts/store.ts';
import { focusedSessionId, useLayout } from '../layout/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { getSession, projectFolder, shortPath, useWorkspace } from '../workspace/store.ts';

const MAX_RECENT = 5;

/** The folders of the newest sessions. Of worktrees, only the one in view is offered: others stand for their repository. */
export function recentFolders(host?: string): string[] {
  const newest = useWorkspace.getState().sessions.toSorted((a, b) => b.createdAt - a.createdAt);
  const [first, ...more] = newest.flatMap((session) => projectFolder(session) ?? []);
  const inView = getSession(focusedSessionId(useLayout.getState()) ?? undefined)?.worktree?.path;
  const folders = new Set([first, inView, ...more].filter((path) => path !== undefined));
  return [...folders]
    .filter((path) => machineOf(path) === host)
    .slice(0, MAX_RECENT)
    .map(shortPath);
}

export function usualFolder(host: string | undefined): string {
  return recentFolders(host)[0] ?? (host ? onHost(host, '~') : '~');
}

interface FolderFieldProps {
  id: string;
  value: string;
  /** The remote host that `value` is on, and whatever is typed. */
  host?: string;
  onChange(path: string): void;
}

export function FolderField({ id, value, host, onChange }: FolderFieldProps): ReactNode {
  const prefix = host ? onHost(host, '') : '';
  const recent = recentFolders(host);

  async function browse(): Promise<void> {
    const defaultPath = value.replace(/^~/, () => useWorkspace.getState().userHome) || undefined;
    const path = await desktop('pickFolder', { defaultPath });
    if (path) onChange(shortPath(path));
  }

  function stepThroughRecent(event: KeyboardEvent): void {
    const index = recent.indexOf(value);
    const next = {
      ArrowDown: recent[(index + 1) % recent.length],
      ArrowUp: recent.at(Math.max(index, 0) - 1),
    }[event.key];
    if (!next) return;
    event.preventDefault();
    onChange(next);
  }

  return (
    <>
      <div className="flex gap-1.5">
        <input
          id={id}
          autoFocus
          value={value.slice(prefix.length)}
          placeholder="~/projects/my-app"
          spellCheck={false}
          className="field"
          onFocus={(event) => event.target.select()}
          onChange={(event) => onChange(prefix + event.target.value)}
          onKeyDown={stepThroughRecent}
        />
        {!host && (
          <Button className="h-8" onClick={() => attempt(browse())}>
            Browse…
          </Button>
        )}
      </div>
      {recent.length > 0 && (
        <div className="mt-1.5 flex items-center gap-0.5 text-sm text-faint">
          <span className="mr-1">
            <KeyHint keys="↑ ↓">Recent</KeyHint>
          </span>
          {recent.map((path) => (
            <button
              key={path}
              type="button"
              tabIndex={-1}
              title={path}
              aria-pressed={path === value}
              className="flex h-6 min-w-0 items-center gap-1 rounded-sm px-1.5 text-muted hover:bg-hover aria-pressed:bg-selected aria-pressed:text-ink"
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => onChange(path)}
            >
              <Folder className="size-3" />
              <span className="truncate">{path.slice(prefix.length).split('/').at(-1) || path}</span>
            </button>
          ))}
        </div>
      )}
    </>
  );
}
