import { createHmac, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { type IncomingHttpHeaders, request } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Sandbox } from '../rig/sandbox.ts';

interface Answer {
  status?: number;
  headers: IncomingHttpHeaders;
  body: { id: number; duplicate?: boolean; error?: string };
}

type Headers = Record<string, string | undefined>;

/** Unlike `fetch`, it lets a test set Host and Origin. Headers go as UTF-8, as curl sends them. */
export function post(url: string, body: string, given: Headers = {}, method = 'POST'): Promise<Answer> {
  const headers = Object.fromEntries(
    Object.entries(given).flatMap(([name, value]) =>
      value ? [[name, Buffer.from(value).toString('latin1')]] : [],
    ),
  );
  return new Promise((resolve, reject) => {
    request(url, { method, headers, agent: false }, (response) => {
      const { statusCode: status } = response;
      json(response).then(
        (answer) => resolve({ status, headers: response.headers, body: answer as Answer['body'] }),
        reject,
      );
    })
      .on('error', reject)
      .end(Buffer.from(body));
  });
}

/** A running webhook on a free port. */
export async function webhookWatcher(sandbox: Sandbox, name: string, ...flags: string[]) {
  const create = ['watcher', 'create', 'webhook', '--name', name, '--port', '0', '--start', ...flags];
  const { address, secret_file } = await sandbox.json<{ address: string; secret_file: string }>(...create);
  const token = readFileSync(secret_file, 'utf8').trim();
  const send = (sender: string, body: string, headers: Headers = {}) =>
    post(address, body, { authorization: `Bearer ${token}`, 'x-webhook-sender': sender, ...headers });
  return { address, token, secretFile: secret_file, send };
}

/** A running GitHub watcher on a free port, and a sender that signs as GitHub's docs describe. */
export async function githubWatcher(sandbox: Sandbox, name: string, secret = "It's a Secret to Everybody") {
  const create = ['watcher', 'create', 'github', '--name', name, '--port', '0', '--start', '--json'];
  const { stdout } = await sandbox.muster(create, { env: { GITHUB_WEBHOOK_SECRET: secret } });
  const { address } = JSON.parse(stdout) as { address: string };
  if (!address) throw new Error(stdout);
  function deliver(
    event: string,
    payload: object,
    { asForm = false, key = secret, id = String(randomUUID()) } = {},
  ) {
    const text = JSON.stringify(payload);
    const body = asForm ? String(new URLSearchParams({ payload: text })) : text;
    return post(address, body, {
      'user-agent': 'GitHub-Hookshot/044aadd',
      'content-type': asForm ? 'application/x-www-form-urlencoded' : 'application/json',
      'x-github-event': event,
      'x-github-delivery': id,
      'x-hub-signature-256': `sha256=${createHmac('sha256', key).update(body).digest('hex')}`,
    });
  }
  return { address, secret, deliver };
}

export function issueOpened(title: string, body: string | null = null, login = 'octocat') {
  return {
    action: 'opened',
    issue: { number: 7, title, body, html_url: 'https://github.com/octo-org/app/issues/7' },
    repository: { full_name: 'octo-org/app' },
    sender: { login },
  };
}

/** The quoted texts in a conductor's prompts, one for each event. */
export function quotedIn(prompts: string[]): string[] {
  return [...prompts.join('\n').matchAll(/\[\w+\] \S+: ("(?:\\.|[^"\\])*") \(event \d+/g)].map(
    ([, quoted = '']) => JSON.parse(quoted) as string,
  );
}

export const healthOf = async (sandbox: Sandbox, name: string) =>
  (await sandbox.call('watcher.status', { name })).health;
