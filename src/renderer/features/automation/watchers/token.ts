import { call } from '../../../bridge.ts';
import { copyText } from '../../overlays/copy.ts';
import { attempt } from '../../overlays/toast-store.ts';

export function copyToken(name: string): void {
  attempt(
    call('watcher.token', { name }).then((text) =>
      copyText(text, 'Copied. Send it as “Authorization: Bearer TOKEN”.'),
    ),
  );
}
