import { DEFAULT_PROFILE } from '../../shared/profile.ts';
import type { Push } from '../../shared/workspace.ts';
import { Listeners } from '../system/listeners.ts';
import type { DesktopShell, ProfileApi } from './engine-api.ts';
import type { Profiles } from './profiles.ts';
import type { RunningProfile } from './run-profile.ts';

/** The one profile that the window, the tray and notifications see. */
export class ShownProfile {
  readonly #profiles: Profiles;
  readonly #desktop: DesktopShell | undefined;
  readonly #pushed = new Listeners<[Push]>();
  #current: RunningProfile;
  #wanted: RunningProfile;
  #leave: (() => void) | undefined;

  constructor(profiles: Profiles, desktop: DesktopShell | undefined, first: string | undefined) {
    this.#profiles = profiles;
    this.#desktop = desktop;
    this.#current = this.#wanted = profiles.find(first) ?? profiles.get(DEFAULT_PROFILE);
    profiles.deleting.add((profile) => profile === this.#wanted && this.switchTo(DEFAULT_PROFILE));
  }

  get current(): RunningProfile {
    return this.#current;
  }

  readonly api: ProfileApi = {
    call: (name, input) => this.#current.call(name, input),
    viewTerminal: (...view) => this.#current.viewTerminal(...view),
    subscribe: (listener) => {
      this.#leave ??= this.#follow();
      return this.#pushed.add(listener);
    },
  };

  /** The change comes between two pages, so that nothing one of them holds or saves reaches the other's profile. */
  switchTo(name: string): void {
    const wanted = this.#profiles.get(name);
    if (wanted === this.#wanted) return;
    this.#wanted = wanted;
    this.#desktop?.replacePage(() => {
      this.#leave?.();
      this.#current = this.#wanted;
      this.#leave = this.#follow();
      const workspace = this.#current.workspace();
      this.#pushed.emit({
        type: 'patch',
        patch: { ...workspace, order: workspace.sessions.map(({ id }) => id) },
      });
    });
  }

  #follow(): () => void {
    return this.#current.subscribe((push) => this.#pushed.emit(push));
  }
}
