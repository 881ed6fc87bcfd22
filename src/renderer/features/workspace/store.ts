import { create } from 'zustand';
import { onHost } from '../../../shared/host.ts';
import type { Session } from '../../../shared/session.ts';
import { DEFAULT_TERMINAL } from '../../../shared/terminal-settings.ts';
import type { Workspace } from '../../../shared/workspace.ts';
import { isWithinFolder } from '../../../shared/worktree.ts';

/** Where a session stands in the sidebar. */
export interface Placement {
  id: string;
  group: string;
  archived: boolean;
  parentId?: string;
  pin?: Session['pin'];
}

interface WorkspaceState extends Workspace {
  byId: Map<string, Session>;
  /** Keeps its identity while sessions only change state, so that lists need not render again. */
  placements: Placement[];
}

/** The engine's workspace. It is filled before anything renders. */
export const useWorkspace = create<WorkspaceState>(() => ({
  sessions: [],
  groups: [],
  layout: null,
  settings: {
    theme: 'system',
    defaultTool: '',
    desktopNotifications: true,
    terminal: DEFAULT_TERMINAL,
  },
  problems: [],
  profile: '',
  profiles: [],
  userHome: '',
  musterHome: '',
  byId: new Map(),
  placements: [],
}));

export function isArchived(session: Session): boolean {
  return session.archivedAt !== undefined;
}

export function setWorkspace(workspace: Workspace): void {
  const before = useWorkspace.getState().placements;
  const now = workspace.sessions.map((session) => ({
    id: session.id,
    group: session.group,
    archived: isArchived(session),
    parentId: session.parentId,
    pin: session.pin,
  }));
  const unmoved =
    now.length === before.length &&
    now.every(({ id, group, archived, parentId, pin }, index) => {
      const old = before[index];
      return (
        old?.id === id &&
        old.group === group &&
        old.archived === archived &&
        old.parentId === parentId &&
        old.pin === pin
      );
    });
  useWorkspace.setState({
    ...workspace,
    byId: new Map(workspace.sessions.map((session) => [session.id, session])),
    placements: unmoved ? before : now,
  });
}

export function getSession(id: string | null | undefined): Session | undefined {
  return id ? useWorkspace.getState().byId.get(id) : undefined;
}

export function useSession(id: string | null): Session | undefined {
  return useWorkspace((state) => (id ? state.byId.get(id) : undefined));
}

/** Where a new session like this one would start. Undefined for one in a folder of Muster's own, as a conductor is. */
export function projectFolder(session: Session | undefined): string | undefined {
  const folder = session?.worktree?.repo ?? session?.path;
  return folder && !isWithinFolder(folder, useWorkspace.getState().musterHome) ? folder : undefined;
}

/** Writes the home folder as `~`. */
export function shortPath(path: string): string {
  const { userHome, hosts } = useWorkspace.getState();
  const host = hosts?.find(({ name }) => path.startsWith(onHost(name, '')));
  const [home, short] = host
    ? [onHost(host.name, host.userHome ?? '~'), onHost(host.name, '~')]
    : [userHome, '~'];
  return `${path}/`.startsWith(`${home}/`) ? short + path.slice(home.length) : path;
}
