import { type Host, hostOf, onHost } from '../../../shared/host.ts';
import { useWorkspace } from '../workspace/store.ts';

export const STATE_LABELS: Record<Host['state'], string> = {
  connecting: 'Connecting…',
  connected: 'Connected',
  reconnecting: 'Reconnecting…',
  failed: 'Cannot connect',
};

/** The host that an id, a folder or a group is on. Undefined for this machine. */
export function machineOf(name: string | undefined): string | undefined {
  return hostOf(name, useWorkspace.getState().hosts?.map((host) => host.name) ?? []);
}

export function isHostGroup(path: string): boolean {
  const host = machineOf(path);
  return !!host && path === onHost(host, '');
}

/** The host of this name, while it is out of reach. */
export function useLostHost(name: string | undefined): Host | undefined {
  return useWorkspace(({ hosts }) => hosts?.find((host) => host.name === name && host.state !== 'connected'));
}
