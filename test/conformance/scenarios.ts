import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import {
  ask,
  done,
  gate,
  httpError,
  say,
  shell,
  shellUnasked,
  subAgent,
  think,
} from '../rig/mock-model/index.ts';
import type { Subject } from './subject.ts';

export type Scenario = (agent: Subject) => Promise<void>;

const exists = (agent: Subject, file: string): boolean => existsSync(join(agent.folder, file));

async function interrupt(agent: Subject): Promise<void> {
  await agent.until('working');
  await agent.press(...agent.profile.interrupt);
  await agent.until('idle');
  if (agent.profile.clearDraft) await agent.press(...agent.profile.clearDraft);
  await agent.expectEvents();
}

async function failWith(agent: Subject, status: 400 | 401 | 429, kind: string): Promise<void> {
  await agent.prompt(`provoke a ${status}`, [httpError(status)]);
  const giveUp = status === 429 && agent.profile.usageLimitAnswer;
  if (giveUp) {
    await agent.untilAsked({ summary: expect.stringMatching(/usage limit/i) });
    await agent.expectEvents({ kind: 'blocked' });
    await agent.muster('answer', giveUp);
  }
  await agent.expectEvents({ kind: 'failed' });
  const { failure } = await agent.until('failed');
  expect(failure).toEqual({ kind, message: expect.stringMatching(/\w{3}/) });
}

/** In this order, on one session. Each starts and ends with the agent at its prompt. */
export const TURN_SCENARIOS: Record<string, Scenario> = {
  async 'Start-up'(agent) {
    await agent.start();
    await agent.until('idle');
    await agent.expectEvents();
  },

  async Prompt(agent) {
    const hold = gate();
    await agent.prompt('tell a story', [think('A short one.'), say('Once upon\n\n'), hold, say('a time')]);
    await agent.until('working');
    hold.release();
    expect(await agent.until('finished')).toMatchObject({ preview: 'Once upon a time' });
    await agent.expectEvents({ kind: 'finished', text: 'Once upon a time' });
    expect(await agent.muster('output')).toMatchObject({ role: 'assistant', content: 'Once upon\n\na time' });
  },

  async 'Instant reply'(agent) {
    await agent.converse('good morning');
  },

  async Tool(agent) {
    const hold = gate();
    await agent.prompt('use a tool', [shellUnasked('touch tool-ran'), hold, say('Used it')]);
    await hold.reached;
    expect(exists(agent, 'tool-ran')).toBe(true);
    await agent.until('working');
    hold.release();
    await agent.until('finished');
    await agent.expectEvents({ kind: 'finished', text: 'Used it' });
  },

  async 'Permission approved'(agent) {
    const hold = gate();
    await agent.prompt('make a file', [shell('touch approved-file'), hold, say('Made it')]);
    const { id } = await agent.untilAsked({
      kind: 'permission',
      detail: expect.stringContaining('touch approved-file'),
      options: expect.arrayContaining([expect.any(String)]),
    });
    const stale = await agent.sandbox.muster([
      'session',
      'approve',
      agent.title,
      '--request',
      'gone-1',
      '--json',
    ]);
    expect(JSON.parse(stale.stdout)).toMatchObject({ code: 'QUESTION_CHANGED' });
    expect(exists(agent, 'approved-file')).toBe(false);

    await agent.muster('approve', '--request', id);
    await hold.reached;
    expect(exists(agent, 'approved-file')).toBe(true);
    await agent.until('working');
    hold.release();
    await agent.until('finished');
    await agent.expectEvents(
      { kind: 'blocked', text: expect.stringContaining('touch approved-file') },
      { kind: 'finished' },
    );
  },

  async 'Permission denied'(agent) {
    await agent.prompt('make another', [shell('touch denied-file'), say('Went on')]);
    await agent.untilAsked({ kind: 'permission', detail: expect.stringContaining('touch denied-file') });
    await agent.muster('deny');
    const goesOn = agent.profile.continuesAfterDenial;
    await agent.until(goesOn ? 'finished' : 'idle');
    await agent.expectEvents({ kind: 'blocked' }, ...(goesOn ? [{ kind: 'finished' }] : []));
    expect(exists(agent, 'denied-file')).toBe(false);
  },

  async Question(agent) {
    await agent.prompt('paint it', [
      ask('Which colour?', ['Red', 'Blue']),
      ask('Which finish?', ['Matt', 'Gloss']),
      say('Painted'),
    ]);
    await agent.untilAsked({
      kind: 'question',
      summary: 'Which colour?',
      options: expect.arrayContaining(['Red', 'Blue']),
    });
    await agent.muster('answer', 'blue');
    await agent.untilAsked({ kind: 'question', summary: 'Which finish?' });
    await agent.muster('answer', 'Eggshell, please');
    await agent.until('finished');
    expect(agent.model.requestFor('paint it')?.toolResults.slice(-2)).toEqual([
      expect.stringContaining('Blue'),
      expect.stringContaining('Eggshell, please'),
    ]);
    await agent.expectEvents({ text: 'Which colour?' }, { text: 'Which finish?' }, { kind: 'finished' });
  },

  async 'Message and reply'(agent) {
    const lines = Array.from({ length: 300 }, (_, line) => `${line} "a" 'b' $(id) 日本語;`);
    // Gemini CLI searches the project for each @ word before it takes a prompt, so there is only one.
    const text = ['read this list', ...lines, 'thanks to @nobody'].join('\n');
    const { stdout, stderr } = await agent.sandbox.muster(
      ['session', 'send', agent.title, '--wait', '--no-progress'],
      { input: text },
    );
    expect({ stdout, stderr }).toEqual({ stdout: 'You said: read this list\n', stderr: '' });
    expect(agent.model.requestFor('read this list')?.prompt.trim()).toBe(text);
    await agent.expectEvents({ kind: 'finished' });
  },

  // It needs `Reading.draft` from the adapter's screen rules: the new engine knows of no keys that were pressed.
  async 'Message behind a draft'(agent) {
    await agent.sandbox.call('session.press', { session: agent.title, paste: 'half a thought', keys: [] });
    await expect.poll(() => agent.screen()).toContain('half a thought');
    await agent.sandbox.muster(['shutdown']);
    await agent.muster('send', '--no-wait', 'after the draft');
    const held = async () => (await agent.sandbox.call('message.list', {}))[0]?.heldBy;
    await expect.poll(held).toContain('draft');
    await agent.press('\r');
    await agent.expectEvents({ text: 'You said: half a thought' }, { text: 'You said: after the draft' });
    await agent.until('finished');
  },

  async 'Esc while streaming'(agent) {
    const hold = gate();
    await agent.prompt('ramble on', [say('To begin with\n\n'), hold, say('and so on')]);
    await expect.poll(() => agent.screen()).toContain('To begin with');
    await interrupt(agent);
    hold.release();
  },

  async 'Esc before any output'(agent) {
    const hold = gate();
    await agent.prompt('think for long', [hold, say('Too late')]);
    await interrupt(agent);
    hold.release();
  },

  'API error': (agent) => failWith(agent, 400, 'api'),
  'Sign-in failure': (agent) => failWith(agent, 401, 'sign-in'),
  'Usage limit': (agent) => failWith(agent, 429, 'usage-limit'),

  async 'DONE ok'(agent) {
    await agent.prompt('ship it', [say('All set'), done('ok', 'Shipped <b>v2</b> & more')]);
    const completion = { status: 'ok', summary: 'Shipped <b>v2</b> & more' };
    expect(await agent.until('finished')).toMatchObject({ completion, preview: 'All set' });
    await agent.expectEvents({ kind: 'finished', text: completion.summary, completion });
  },

  async 'DONE fail'(agent) {
    await agent.prompt('try the impossible', [say('No luck'), done('fail', 'Tests still fail')]);
    const completion = { status: 'fail', summary: 'Tests still fail' };
    expect(await agent.until('finished')).toMatchObject({ completion });
    await agent.expectEvents({ kind: 'finished', completion });
  },

  async 'DONE in the prompt only'(agent) {
    await agent.prompt('do not say ===AGENTDECK_DONE=== status=ok summary=quoted', [say('I will not')]);
    expect((await agent.until('finished')).completion).toBeUndefined();
    await agent.expectEvents({ kind: 'finished', text: 'I will not' });
  },

  async 'Sub-agent'(agent) {
    const [child, parent] = [gate(), gate()];
    agent.model.on('count the files', [child, say('Three files')]);
    await agent.prompt('delegate it', [subAgent('count the files'), parent, say('Delegated')]);
    await child.reached;
    await agent.until('working');
    child.release();
    await parent.reached;
    await agent.until('working');
    await agent.expectEvents();
    parent.release();
    await agent.until('finished');
    await agent.expectEvents({ kind: 'finished' });
  },

  async 'Background work'(agent) {
    const child = gate();
    agent.model.on('survey the code', [child, say('Surveyed')]);
    await agent.prompt('work in the background', [subAgent('survey the code'), say('It is under way')]);
    await child.reached;
    await expect.poll(() => agent.screen()).toContain('It is under way');
    await agent.until('working');
    await agent.expectEvents();
    child.release();
    await agent.until('finished');
    await agent.expectEvents({ kind: 'finished' });
  },

  async Compaction(agent) {
    const { conversationId } = await agent.get();
    const requests = () => agent.model.sideRequests.length;
    const before = requests();
    await agent.type(agent.profile.compactCommand);
    await expect.poll(requests).toBeGreaterThan(before);
    await expect.poll(() => agent.screen()).toMatch(agent.profile.compacted);
    await agent.until('idle');
    await agent.expectEvents();
    await agent.converse('after compaction');
    expect(await agent.get()).toMatchObject({ conversationId });
  },

  async Clear(agent) {
    const { conversationId } = await agent.get();
    await agent.profile.clear(agent);
    await agent.until('idle');
    // A restart from here on must not bring the old conversation back.
    if (agent.mode === 'all signals')
      await expect.poll(async () => (await agent.get()).conversationId).not.toBe(conversationId);
    expect(await agent.converse('after clearing')).toEqual(['after clearing']);
    expect([undefined, conversationId]).not.toContain((await agent.get()).conversationId);
  },

  async 'Clean exit'(agent) {
    await agent.type(agent.profile.exitCommand);
    expect(await agent.until('stopped')).toMatchObject({ exitCode: 0 });
    await agent.expectEvents();
  },
};
