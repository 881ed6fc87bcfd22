import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect } from 'vitest';
import type { AgentName } from '../rig/agents/index.ts';
import { type MockModel, say, shellUnasked, type Step } from '../rig/mock-model/index.ts';
import type { Sandbox } from '../rig/sandbox.ts';

export const ANALYSE = 'Analyse this part';
export const SANITISE = 'Sanitise this draft';
export const AUDIT = 'Audit this text';
export const ISSUE_URL = 'https://github.example/owner/name/issues/7';

export const json = (value: object) => say(`Here it is.\n\n\`\`\`json\n${JSON.stringify(value)}\n\`\`\``);

/** It cites every early line, so that only Muster's check leaves the right one. */
export const claim = (kind: string, title: string, quote: string, more = {}) => ({
  kind,
  title,
  detail: `About this: ${title}.`,
  sources: Array.from({ length: 12 }, (_, index) => ({ line: index + 1, quote })),
  ...more,
});

export const FINDINGS = {
  findings: [
    claim('fault', 'The deploy script needs a lock', 'deploy: lock is held'),
    claim('correction', 'Use staging first', 'never deploy on Fridays'),
    claim('command', 'An invented command', 'muster teleport --now'),
    claim('correction', 'Not the words of the user', 'It failed, and the password'),
  ],
};

export function improveRig(sandbox: Sandbox, model: MockModel) {
  const folder = join(sandbox.paths.root, 'conductors', 'ops');
  const ghLog = join(sandbox.root, 'gh-log');
  const asked = (role: string) => model.requests.filter(({ prompt }) => prompt.includes(role));
  /** Pi knows of no commands that are approved beforehand, so as a conductor it asks for each. */
  async function tell(text: string): Promise<void> {
    const session = 'conductor-ops';
    let isOver = false;
    const telling = sandbox.json('session', 'send', session, text, '--wait').finally(() => (isOver = true));
    async function approveAll(): Promise<void> {
      while (!isOver) {
        const { question } = await sandbox.call('session.get', { session });
        if (question) await sandbox.call('session.answer', { session, answer: { kind: 'approve' } });
        else await pause(20);
      }
    }
    await Promise.all([telling, approveAll()]);
  }
  return {
    folder,
    asked,
    tell,
    script: (role: string, ...steps: Step[]) => model.on(role, steps, { withoutTools: true }),
    page: (name = 'FINDINGS.md') => readFileSync(join(folder, name), 'utf8'),
    get: () => sandbox.call('improve.get', { conductor: 'ops' }),
    untilAnalystsAreGone: () =>
      expect
        .poll(async () => (await sandbox.call('session.list', {})).map(({ title }) => title))
        .toEqual(['conductor-ops']),
    installGh: (ending = `echo ${ISSUE_URL}`) =>
      sandbox.script('gh', `{ printf '%s\\n' "$@"; cat; } >> '${ghLog}'\n${ending}`),
    filed: () => (existsSync(ghLog) ? readFileSync(ghLog, 'utf8') : ''),
    /** A conductor that has met a failure and two secrets, and has been corrected. */
    async setUp(agent: AgentName) {
      await sandbox.json(
        'conductor',
        'setup',
        'ops',
        '--agent',
        agent,
        '--no-heartbeat',
        '--env',
        'DEPLOY_TOKEN=swordfish99',
      );
      sandbox.script('deploy', 'echo DB_PASSWORD=Tr0ub4dor; echo "deploy: lock is held"; exit 1');
      model.on('ship it', [
        shellUnasked('deploy'),
        say('It failed, and the password is Tr0ub4dor or swordfish99.'),
      ]);
      await tell('ship it');
      await tell('No, never deploy on Fridays');
    },
  };
}
