import { lintSource } from '@secretlint/core';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

/** A call has a fixed cost, and one that grows with the square of its findings. */
const BATCH_CHARACTERS = 256 * 1024;
/** So that a token which a batch's end cuts in two is whole in the next. */
const OVERLAP_CHARACTERS = 4096;
/**
 * With the first, a comment in a file that the agent read would turn scanning off. The others take a whole URL for
 * the secret, or a key only if it is whole; `secret-rules.ts` has those.
 */
const LEFT_OUT = /(filter-comments|basicauth|database-connection-string|privatekey)$/;
const VENDORS: Record<string, string> = {
  aws: 'AWS',
  gcp: 'Google Cloud',
  github: 'GitHub',
  gitlab: 'GitLab',
  huggingface: 'Hugging Face',
  npm: 'npm',
  openai: 'OpenAI',
  sendgrid: 'SendGrid',
  '1password': '1Password',
};

const config = {
  rules: rules.filter(({ meta }) => !LEFT_OUT.test(meta.id)).map((rule) => ({ id: rule.meta.id, rule })),
};

function kindOf(ruleId: string): string {
  const name = ruleId.replace(/.*secretlint-rule-/, '');
  return `${VENDORS[name] ?? name.replace(/\b\w/g, (letter) => letter.toUpperCase()).replaceAll('-', ' ')} key`;
}

/** The tokens that secretlint knows by their vendor's format. */
export async function* scanForTokens(
  texts: Iterable<string>,
): AsyncGenerator<{ kind: string; value: string }> {
  const all = Array.from(texts).join('\n\0\n');
  for (let start = 0; start < all.length; start += BATCH_CHARACTERS) {
    const content = all.slice(start, start + BATCH_CHARACTERS + OVERLAP_CHARACTERS);
    const { messages } = await lintSource({
      source: { content, filePath: 'conversation.txt', ext: '.txt', contentType: 'text' },
      options: { config, noPhysicFilePath: true },
    });
    for (const { ruleId, range, data } of messages) {
      // Some rules' ranges begin at the name before the token, so the token that they report comes first.
      const reported = Object.values(data ?? {}).filter(
        (value) => typeof value === 'string' && content.includes(value, range[0]),
      );
      const [longest] = (reported as string[]).sort((a, b) => b.length - a.length);
      if (range[0] < BATCH_CHARACTERS)
        yield { kind: kindOf(ruleId), value: longest ?? content.slice(...range) };
    }
  }
}
