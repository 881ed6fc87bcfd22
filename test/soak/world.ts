import type { Input, OperationName, Result } from '../../src/shared/contract.ts';
import { type ErrorCode, type ErrorData, toErrorData } from '../../src/shared/errors.ts';
import type { App, Desktop } from '../rig/desktop.ts';
import type { Machine } from './machine.ts';
import { Model } from './model.ts';

export type Attempt<Value> =
  | { outcome: 'accepted'; value: Value }
  | { outcome: 'refused' | 'unknown'; value?: undefined; error: ErrorData };

/** Counts how often each thing happened. */
export class Tally extends Map<string, number> {
  add(name: string): void {
    this.set(name, (this.get(name) ?? 0) + 1);
  }

  override toString(): string {
    return [...this].map(([name, count]) => `${name} ${count}`).join(', ');
  }
}

/** All that the user, the faults and the audit share. */
export class World {
  readonly model = new Model();
  readonly tallies = {
    operations: new Tally(),
    outcomes: new Tally(),
    faults: new Tally(),
    messages: new Tally(),
  };
  /** Each broken promise. */
  readonly findings: string[] = [];
  /** The latest steps, to explain a finding. */
  readonly trail: string[] = [];
  readonly machine: Machine;
  readonly desktop: Desktop;
  readonly repo: string;
  app: App | undefined;
  /** How often the engine or the tmux server has been ended. */
  kills = 0;
  /** What a refusal must say, in a round with a fault of the storage. */
  cause: RegExp | undefined;
  fault = 'none';
  /** A full disk has kept a merge from being undone, which is then the user's to do. */
  mayHaveOpenMerge = false;

  constructor(machine: Machine, desktop: Desktop) {
    this.machine = machine;
    this.desktop = desktop;
    this.repo = machine.sandbox.project('shop');
  }

  note(step: string): void {
    this.trail.push(`${(performance.now() / 1000).toFixed(2)} ${step}`);
    if (this.trail.length > 2000) this.trail.shift();
  }

  /** `subject` picks the steps that are shown with it. */
  find(finding: string, subject?: string): void {
    const steps = subject ? this.trail.filter((step) => step.includes(subject) || / fault: /.test(step)) : [];
    this.findings.push([`[${this.fault}] ${finding}`, ...steps.slice(-10)].join('\n    '));
  }

  call<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    fair: ErrorCode[] = [],
  ): Promise<Attempt<Result<Name>>> {
    return this.attempt(
      `${name} ${JSON.stringify(input)}`,
      () => this.machine.sandbox.call(name, input),
      fair,
    );
  }

  /** The same through the built command. */
  run(args: string[], fair: ErrorCode[] = []): Promise<Attempt<Record<string, string>>> {
    const command = async (): Promise<Record<string, string>> => {
      const { code, stdout, stderr } = await this.machine.sandbox.muster([...args, '--json']);
      const printed = JSON.parse(stdout || JSON.stringify({ code: 'INTERNAL', error: stderr }));
      if (code === 0) return printed;
      throw Object.assign(new Error(printed.error), { printedCode: printed.code });
    };
    return this.attempt(`muster ${args.join(' ')}`, command, fair);
  }

  /** A refusal is a finding unless its code is `fair`, it names the fault, or a kill cut the request short. */
  async attempt<Value>(
    what: string,
    request: () => Promise<Value>,
    fair: ErrorCode[],
  ): Promise<Attempt<Value>> {
    const { kills } = this;
    try {
      const value = await request();
      this.note(`${what.slice(0, 200)}: accepted`);
      this.tallies.outcomes.add('accepted');
      return { outcome: 'accepted', value };
    } catch (thrown) {
      const { message, code } = toErrorData(thrown);
      const error = { message, code: (thrown as { printedCode?: ErrorCode }).printedCode ?? code };
      const wasCut = kills !== this.kills;
      const namesFault = this.cause?.test(message);
      const outcome =
        wasCut || /engine cannot start|done but not yet stored|part of it may be done/.test(message)
          ? 'unknown'
          : 'refused';
      this.note(`${what.slice(0, 200)}: ${outcome}, ${error.code} ${message.slice(0, 300)}`);
      this.tallies.outcomes.add(
        namesFault ? 'refused for the fault' : wasCut ? 'cut short' : 'refused by rule',
      );
      if (/could not be undone/.test(message) || (wasCut && this.cause && what.startsWith('worktree.finish')))
        this.mayHaveOpenMerge = true;
      const namesMerge = this.mayHaveOpenMerge && /merge is under way|has uncommitted changes/.test(message);
      if (!namesFault && !namesMerge && !fair.includes(error.code) && (!wasCut || error.code === 'INTERNAL'))
        this.find(`${what} was refused without a fair cause: ${error.code} ${message}`);
      return { outcome, error };
    }
  }
}
