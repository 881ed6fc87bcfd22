import type { Call } from '../../shared/contract.ts';
import type { Push } from '../../shared/workspace.ts';
import { remotesOf } from '../config/sections/remotes.ts';
import type { Fleet } from '../remotes/mirror/fleet.ts';
import { Listeners } from '../system/listeners.ts';
import type { Dispatch } from './dispatcher.ts';
import type { ProfileApi } from './engine-api.ts';
import type { SharedParts } from './parts.ts';
import type { WindowView } from './remote-window.ts';
import type { RunningProfile } from './run-profile.ts';
import type { ShownProfile } from './shown-profile.ts';

interface Loaded {
  fleet: Fleet;
  view: WindowView;
  dispatcher(profile: RunningProfile): Dispatch;
}

export interface WithRemotes {
  /** For the window. */
  api: ProfileApi;
  /** For the socket. */
  routing(profile: RunningProfile): RunningProfile;
  hasWork(): boolean;
  close(): void;
}

/** Adds the sessions of remote hosts to the engine. Nothing more is loaded until a host is configured. */
export function withRemotes(shared: SharedParts, shown: ShownProfile, hasWindow: boolean): WithRemotes {
  const { config, log } = shared;
  const pushed = new Listeners<[Push]>();
  let loaded: Loaded | undefined;
  let loading: Promise<void> | undefined;
  let leave: (() => void) | undefined;
  let isClosed = false;

  async function load(): Promise<void> {
    const { openFleet, routed, windowView } = await import('./remote-sessions.ts');
    if (isClosed) return;
    const parts = (): RunningProfile['parts'] => shown.current.parts;
    const fleet = openFleet(shared, parts);
    const dispatcher = (profile: RunningProfile): Dispatch => routed(fleet, profile.parts, profile.dispatch);
    const call = ((name, input) => dispatcher(shown.current)(name, input)) as Call;
    const view = windowView(fleet, { ...shown.api, call, parts }, (push) => isClosed || pushed.emit(push));
    loaded = { fleet, view, dispatcher };
    configure();
  }

  function configure(): void {
    if (isClosed) return;
    const remotes = remotesOf(config.current);
    if (loaded) loaded.fleet.configure(remotes, hasWindow);
    else if (remotes.length > 0)
      loading ??= load().catch((err) => log.error({ err }, 'could not follow the remote hosts'));
  }
  config.changed.add(configure);
  configure();

  return {
    api: {
      call: async (name, input) => {
        if (loading) await loading;
        return (loaded?.view ?? shown.api).call(name, input);
      },
      viewTerminal: (...view) => (loaded?.view ?? shown.api).viewTerminal(...view),
      subscribe(listener) {
        leave ??= shown.api.subscribe((push) => pushed.emit(loaded?.view.widen(push) ?? push));
        return pushed.add(listener);
      },
    },
    routing(profile) {
      if (!loading) return profile;
      const dispatch: Dispatch = async (...request) => {
        await loading;
        return (loaded?.dispatcher(profile) ?? profile.dispatch)(...request);
      };
      return { ...profile, dispatch };
    },
    hasWork: () => !!loaded?.fleet.hasWork(),
    close() {
      isClosed = true;
      loaded?.fleet.close();
    },
  };
}
