import { expect } from 'vitest';
import type { Session, SessionState } from '../../src/shared/session.ts';
import type { MockModel, Step } from '../rig/mock-model/index.ts';
import type { Sandbox } from '../rig/sandbox.ts';
import type { Mode, Profile } from './profile.ts';

/** One session of the agent under test, as its user meets it. */
export class Subject {
  readonly sandbox: Sandbox;
  readonly model: MockModel;
  readonly profile: Profile;
  readonly mode: Mode;
  readonly title: string;
  readonly folder: string;
  #eventsRead = 0;
  #promptedTerminal: string | undefined;

  constructor(rig: Pick<Subject, 'sandbox' | 'model' | 'profile' | 'mode'>, title: string, folder: string) {
    ({ sandbox: this.sandbox, model: this.model, profile: this.profile, mode: this.mode } = rig);
    this.title = title;
    this.folder = folder;
  }

  /** Adds and starts another session of the same agent. */
  async another(title: string, folder = this.folder, ...flags: string[]): Promise<Subject> {
    const other = new Subject(this, title, folder);
    await other.start(...flags);
    return other;
  }

  async start(...flags: string[]): Promise<void> {
    await this.sandbox.json('add', this.folder, '-t', this.title, '-c', this.profile.agent, ...flags);
    await this.muster('start');
  }

  /** Runs `muster session VERB` on it. */
  muster<Value = Record<string, unknown>>(verb: string, ...args: string[]): Promise<Value> {
    return this.sandbox.json<Value>('session', verb, this.title, ...args);
  }

  get(): Promise<Session> {
    return this.sandbox.call('session.get', { session: this.title });
  }

  async screen(): Promise<string> {
    return (await this.sandbox.call('session.paneText', { session: this.title })).text;
  }

  until(state: SessionState): Promise<Session> {
    return this.sandbox.untilState(this.title, state);
  }

  /** The signals and the screen, for reading a failure. */
  async describe(): Promise<string> {
    const { stdout } = await this.sandbox.muster(['session', 'explain', this.title]);
    return `${stdout}\n${(await this.screen()).trim().split('\n').slice(-40).join('\n')}`;
  }

  /** Waits for a blocked state whose question is known in full, as the user would see it. */
  async untilAsked(expected: object): Promise<NonNullable<Session['question']>> {
    await this.until('blocked');
    await expect.poll(async () => (await this.get()).question).toMatchObject(expected);
    return (await this.get()).question!;
  }

  press(...keys: string[]): Promise<unknown> {
    return this.sandbox.call('session.press', { session: this.title, keys });
  }

  /** Looks at it, so that a finished turn counts as seen. */
  async look(): Promise<void> {
    await this.sandbox.call('session.watch', { sessionId: (await this.get()).id });
    await this.sandbox.call('session.watch', { sessionId: null });
  }

  async type(text: string): Promise<void> {
    await this.look();
    if (this.profile.submit) return this.profile.submit(this, text);
    await this.sandbox.call('session.press', { session: this.title, paste: text, keys: ['\r'] });
  }

  async prompt(text: string, steps?: Step[]): Promise<void> {
    if (steps) this.model.on(text, steps);
    const { terminalId } = await this.get();
    if (terminalId === this.#promptedTerminal) {
      await this.type(text);
    } else {
      // An agent that has only just drawn its prompt may drop an Enter, which the mailbox then presses again.
      this.#promptedTerminal = terminalId;
      await this.look();
      await this.muster('send', text);
    }
    await expect.poll(async () => (this.model.requestFor(text) ? 'sent' : this.screen())).toBe('sent');
  }

  /** A whole turn with the mock's echo. Resolves to the prompts that the agent sent with it. */
  async converse(text: string): Promise<string[] | undefined> {
    await this.prompt(text);
    await this.until('finished');
    await this.expectEvents({ kind: 'finished', text: `You said: ${text}` });
    return this.model.requestFor(text)?.prompts;
  }

  /** Exactly these since the last call. One that comes late fails the next call, since none is passed over. */
  async expectEvents(...expected: object[]): Promise<void> {
    const { id } = await this.get();
    const read = async () =>
      (await this.sandbox.call('event.list', {}))
        .filter(({ sessionId }) => sessionId === id)
        .slice(this.#eventsRead);
    try {
      await expect.poll(async () => (await read()).length).toBeGreaterThanOrEqual(expected.length);
      expect(await read()).toMatchObject(expected);
    } finally {
      this.#eventsRead += (await read()).length;
    }
  }
}
