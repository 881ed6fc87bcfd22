import { call, desktop } from '../../../bridge.ts';
import { announce, attempt } from '../../overlays/toast-store.ts';

export function copyToken(name: string): void {
  attempt(
    call('watcher.token', { name })
      .then((text) => desktop('writeClipboard', { text }))
      .then(() => announce('Copied. Send it as “Authorization: Bearer TOKEN”.')),
  );
}
