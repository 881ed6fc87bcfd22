import type { Automation } from '../../../shared/automation.ts';
import { SERVICE_LABELS } from '../../../shared/chat.ts';
import { messageOf } from '../../../shared/errors.ts';
import { SETTLE_MS } from '../../../shared/inbox.ts';
import { Paced } from '../../../shared/paced.ts';
import { Serial } from '../../system/serial.ts';
import { onRollback, transaction } from '../../system/sqlite.ts';
import type { Automations } from '../automations.ts';
import type { Conductors } from '../conductors/conductors.ts';
import type { ChatRecord, ChatStore } from './chat-store.ts';
import { Connection } from './connection.ts';
import { CATCH_UP_MS, Ledger } from './ledger.ts';
import type { Link } from './link.ts';
import { MAX_TEXT, openService } from './open-service.ts';
import { Outbox } from './outbox.ts';
import { Reception } from './reception.ts';
import { Reporter } from './reporter.ts';

/** A post that is under way at a pause or a takeover gets this long, so that it is not left in doubt. */
const GRACE_MS = 4000;

export interface Surroundings {
  automations: Automations;
  conductors: Conductors;
  store: ChatStore;
  everyChat(): Link[];
}

/** One chat, and its parts. */
export class RunningChat implements Link {
  readonly automations: Automations;
  readonly ledger: Ledger;
  readonly outbox: Outbox;
  record: ChatRecord;
  readonly #around: Surroundings;
  readonly #reporter: Reporter;
  readonly #reception: Reception;
  #run: { stopper: AbortController; sweeper: Paced } | undefined;
  /** Resolves when all that the last start began has ended. */
  #ended: Promise<unknown> = Promise.resolve();
  readonly #jobs = new Serial();
  #connection: Connection | undefined;
  #fault: string | undefined;

  constructor(record: ChatRecord, around: Surroundings) {
    this.record = record;
    this.#around = around;
    this.automations = around.automations;
    this.ledger = new Ledger(around.automations.parts.database, record.name);
    this.outbox = new Outbox(this.ledger, MAX_TEXT[record.service]);
    this.#reporter = new Reporter(this, around.everyChat);
    this.#reception = new Reception(this, around.conductors, () => this.#reporter.items());
  }

  update(changes: Partial<ChatRecord>): void {
    const [before, record] = [this.record, { ...this.record, ...changes }];
    this.#around.store.save(record);
    this.record = record;
    onRollback(this.automations.parts.database, () => (this.record = before));
    this.touch();
    this.review();
  }

  together(work: () => void): void {
    transaction(this.automations.parts.database, work);
  }

  note(event: string, detail?: string): void {
    this.automations.timeline.add({ kind: 'chat', id: this.record.name }, event, detail);
  }

  touch(): void {
    this.automations.changed.emit();
  }

  onDenied(problem: string): void {
    const { name, tokensAt, service } = this.record;
    this.automations.escalations.raise({
      id: `chat-${name}-${tokensAt.toString(36)}`,
      title: `The chat ${name} is cut off`,
      text: `${problem}, so nothing reaches you there. Give it a new one on the Automation page, or with \`muster chat add ${service} --name ${name}\`. It keeps its paired users.`,
      origin: { kind: 'chat', id: name },
    });
  }

  /** Something may have happened that it has to tell. */
  review(): void {
    this.#run?.sweeper.request();
  }

  /** With a `fault`, it only shows that. */
  start(fault?: string): void {
    this.#fault = fault;
    if (this.#run || fault) return;
    const stopper = new AbortController();
    const { signal } = stopper;
    // By then a request is known in full, and one that the user has just answered at the desk is gone.
    const sweep = (): Promise<void> => this.#reporter.sweep(() => this.#run?.sweeper.request());
    const sweeper = new Paced(() => this.#job('sweep', sweep), SETTLE_MS);
    this.#run = { stopper, sweeper };
    sweeper.request();
    this.#act(signal);
    this.#ended = this.#ended
      .then(() => this.#connect(signal))
      .catch((error: unknown) => {
        this.#fault = messageOf(error).replace(/\.$/, '');
        this.touch();
      });
  }

  /** Resolves once it no longer polls, sends or acts. */
  async stop(): Promise<void> {
    this.#run?.stopper.abort();
    this.#run?.sweeper.cancel();
    this.#run = undefined;
    await Promise.all([this.#ended, this.#jobs.drained()]);
  }

  describe(): Automation {
    const { name, service, bot, conductor, users, halted, api } = this.record;
    const isOrphan = !!conductor && !this.#around.conductors.find(conductor);
    const problem =
      this.#fault ?? (isOrphan ? `There is no conductor "${conductor}"` : this.#connection?.problem);
    const partner = conductor ? `the conductor ${conductor}` : 'the inbox';
    const names = users.map((user) => user.name).join(', ');
    const doing = names ? `Connects ${names} with ${partner}` : 'Nobody is paired yet';
    const due = this.ledger.dueCount();
    return {
      kind: 'chat',
      id: name,
      name,
      state: halted ?? (problem ? 'trouble' : 'active'),
      summary: (!halted && problem) || doing,
      facts: {
        Bot: `${bot} on ${SERVICE_LABELS[service]}`,
        For: partner.replace('t', 'T'),
        Paired: names || 'Nobody',
        Connection: this.#run && this.#connection?.isListening ? 'Listening' : 'None',
        ...(due > 0 && { 'Yet to send': String(due) }),
        ...(api && { 'API address': api }),
      },
    };
  }

  async #connect(signal: AbortSignal): Promise<void> {
    const { name, service, api } = this.record;
    const tokens = this.#around.store.tokens(name);
    if (!tokens) throw new Error('Its token is gone. Give it a new one');
    const requests = new AbortController();
    signal.addEventListener('abort', () => setTimeout(() => requests.abort(), GRACE_MS).unref());
    const opened = await openService(service, { tokens, api, signal: requests.signal });
    const connection = new Connection(this, opened, signal);
    this.#connection = connection;
    await connection.run({
      places: () =>
        new Map(
          this.record.users.map(({ place, since }) => [place, Math.max(since, Date.now() - CATCH_UP_MS)]),
        ),
      hear: (heard) => {
        signal.throwIfAborted();
        this.#reception.hear(heard);
        // While it catches up, older events may be yet to come.
        if (connection.isListening) this.#act(signal);
      },
      onConnected: () => {
        this.#act(signal);
        this.touch();
      },
    });
  }

  #act(signal: AbortSignal): void {
    void this.#job('act', async () => {
      while (!signal.aborted && (await this.#reception.actOnNext())) this.review();
    });
  }

  #job(kind: 'act' | 'sweep', work: () => Promise<void>): Promise<void> {
    return this.#jobs
      .run(kind, work)
      .catch((err) => this.automations.parts.log.error({ err, chat: this.record.name }, 'a chat failed'));
  }
}
