import { privateValues } from '../../sharing/private-values.ts';
import type { AutomationParts } from '../automations.ts';
import { paragraphs } from '../paragraphs.ts';
import { withoutSecrets } from '../without-secrets.ts';
import type { Draft } from './compose.ts';
import { MAX_LENGTH } from './outbox.ts';

/** So much more than is sent that the masker sees all of a secret that is sent in part. */
const SCANNED_LENGTH = MAX_LENGTH + 16_000;

/** A post without the secrets in it, since the service stores it. Nobody may decide on what they cannot read whole. */
export async function masked(parts: AutomationParts, draft: Draft, sessionId = ''): Promise<Draft> {
  const session = parts.registry.session(sessionId);
  const { variables } = await privateValues(parts, session ? [session] : []);
  const { buttons = [] } = draft;
  const given = [draft.text.slice(0, SCANNED_LENGTH), ...buttons.map(({ label }) => label)];
  const texts = await withoutSecrets(given, variables);
  if (texts.every((text, index) => text === given[index])) return draft;
  const [text = ''] = texts;
  if (buttons.every(({ action }) => action.kind === 'dismiss' || action.kind === 'retry'))
    return {
      ...draft,
      text:
        draft.text.length > SCANNED_LENGTH
          ? `${text.slice(0, MAX_LENGTH - 100)}\n\n… The rest is in Muster.`
          : text,
    };
  return { text: paragraphs(text, 'A secret in it is masked, so answer it in Muster.') };
}
