import type { Call, Input } from '../../shared/contract.ts';
import type { Push, Workspace, WorkspacePatch } from '../../shared/workspace.ts';
import type { Fleet } from '../remotes/mirror/fleet.ts';
import type { ProfileApi } from './engine-api.ts';
import type { EngineParts } from './handlers/handler.ts';

export interface WindowView extends Omit<ProfileApi, 'subscribe'> {
  /** A push of the shown profile, with the hosts' part of each whole list. */
  widen(push: Push): Push;
}

/** The shown profile and every host, as one workspace. The socket's clients see only the profile. */
export function windowView(
  fleet: Fleet,
  local: Omit<ProfileApi, 'subscribe'> & { parts(): EngineParts },
  send: (push: Push) => void,
): WindowView {
  const changed = new Set<string>();
  let isStructural = false;
  let flushing: NodeJS.Immediate | undefined;

  function widened({ order, groups, escalations, ...rest }: WorkspacePatch): WorkspacePatch {
    const patch: WorkspacePatch = rest;
    if (order) patch.order = [...order, ...fleet.sessions().map(({ id }) => id)];
    if (groups) patch.groups = [...groups, ...fleet.lists().groups];
    if (escalations) patch.escalations = [...escalations, ...fleet.lists().escalations];
    return patch;
  }

  function lists(): WorkspacePatch {
    const { registry, inbox } = local.parts();
    const { sessions, groups } = registry.data;
    const order = sessions.map(({ id }) => id);
    return {
      ...widened({ order, groups, escalations: inbox.escalationItems() }),
      hosts: fleet.lists().hosts,
    };
  }

  function flush(): void {
    const sessions = [...changed].flatMap((id) => fleet.owner(id)?.view(id) ?? []);
    const patch = { sessions, ...(isStructural && lists()) };
    changed.clear();
    isStructural = false;
    flushing = undefined;
    send({ type: 'patch', patch });
  }

  fleet.changed.add((change) => {
    for (const id of change.sessionIds ?? []) changed.add(id);
    isStructural ||= !!change.isStructural;
    flushing ??= setImmediate(flush);
  });
  fleet.pushed.add(send);

  async function workspace(): Promise<Workspace> {
    const here = await local.call('workspace.get', {});
    const { groups, escalations, hosts } = fleet.lists();
    return {
      ...here,
      hosts,
      sessions: [...here.sessions, ...fleet.sessions()],
      groups: [...here.groups, ...groups],
      escalations: [...(here.escalations ?? []), ...escalations],
    };
  }

  const call: Call = async (name, input): Promise<never> => {
    const hosts = fleet.followed();
    switch (name) {
      case 'workspace.get':
        return (await workspace()) as never;
      case 'event.takeUnannounced': {
        const here = await local.call('event.takeUnannounced', {});
        const isQuiet = !!local.parts().quiet.current;
        return [...here, ...(isQuiet ? [] : hosts.flatMap(({ notices }) => notices.take()))] as never;
      }
      case 'overview.follow':
        return (await fleet.lastLines.follow(input as Input<'overview.follow'>, hosts, (request) =>
          local.call('overview.follow', request),
        )) as never;
      case 'session.watch':
        for (const host of hosts) host.watch((input as Input<'session.watch'>).sessionId);
        break;
      case 'changes.watch':
        for (const host of hosts) host.stopReview();
    }
    const result = await local.call(name, input);
    // A host's patch and its answer arrive together, and the window expects to have the patch first.
    if (flushing) {
      clearImmediate(flushing);
      flush();
    }
    return result as never;
  };

  return {
    call,
    widen: (push) => (push.type === 'patch' ? { type: 'patch', patch: widened(push.patch) } : push),
    viewTerminal: (terminalId, size, sink) =>
      (fleet.owner(terminalId) ?? local).viewTerminal(terminalId, size, sink),
  };
}
