/**
 * All that belongs to another machine is named `HOST:NAME` on this one: ids, folders and groups.
 * So it cannot be taken for something local, and an operation that names it goes to that host.
 */
export const onHost = (host: string, name: string): string => `${host}:${name}`;

/** The one of these hosts that a name belongs to. */
export function hostOf(name: unknown, hosts: Iterable<string>): string | undefined {
  return typeof name === 'string' ? [...hosts].find((host) => name.startsWith(`${host}:`)) : undefined;
}

/** A remote host, as the window shows it. */
export interface Host {
  name: string;
  /** `failed` needs the user, as after a refused login. */
  state: 'connecting' | 'connected' | 'reconnecting' | 'failed';
  cause?: string;
  /** The user's home folder there. */
  userHome?: string;
}
