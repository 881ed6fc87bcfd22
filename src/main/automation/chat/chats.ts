import type { Automation } from '../../../shared/automation.ts';
import { type Chat, PAIRING_MINUTES, type Pairing } from '../../../shared/chat.ts';
import type { ParsedInput } from '../../../shared/contract.ts';
import { AdvisedError, MusterError } from '../../../shared/errors.ts';
import { Serial } from '../../system/serial.ts';
import type { Automations, Runner } from '../automations.ts';
import type { Conductors } from '../conductors/conductors.ts';
import { type ChatRecord, ChatStore } from './chat-store.ts';
import { openService } from './open-service.ts';
import { digestOf, newCode } from './pairing.ts';
import { RunningChat } from './running-chat.ts';
import { ServiceError } from './service.ts';

/** The chat that has each bot, in all of this engine's profiles. Two listeners would each get a part of its messages. */
const holders = new Map<string, { chat: RunningChat; profile: string }>();

const keyOf = ({ service, botId }: Pick<ChatRecord, 'service' | 'botId'>): string => `${service}/${botId}`;

function takenBy(
  record: Pick<ChatRecord, 'service' | 'botId'>,
  own: RunningChat | undefined,
): string | undefined {
  const holder = holders.get(keyOf(record));
  if (!holder || holder.chat === own) return undefined;
  return `This bot belongs to the chat "${holder.chat.record.name}" of the profile ${holder.profile}`;
}

function publicOf({ name, service, bot, conductor, users, halted }: ChatRecord): Chat {
  return { name, service, bot, conductor, halted, users: users.map(({ since: _since, ...user }) => user) };
}

/** A profile's chats. */
export class Chats implements Runner {
  readonly #automations: Automations;
  readonly #conductors: Conductors;
  readonly #store: ChatStore;
  readonly #chats = new Map<string, RunningChat>();
  readonly #serial = new Serial();

  constructor(automations: Automations, conductors: Conductors) {
    const { database, paths } = automations.parts;
    this.#automations = automations;
    this.#conductors = conductors;
    this.#store = new ChatStore(database, paths.database);
    for (const record of this.#store.all()) this.#open(record);
    automations.runners.set('chat', this);
  }

  start(): void {
    const { registry, statuses, messages, inbox } = this.#automations.parts;
    const review = (): void => this.#chats.forEach((chat) => chat.review());
    for (const source of [
      this.#automations.changed,
      registry.changed,
      statuses.changed,
      messages.changed,
      inbox.changed,
      inbox.escalationsChanged,
    ])
      source.add(review);
    for (const chat of this.#chats.values()) this.#start(chat);
  }

  list(): Automation[] {
    return [...this.#chats.values()].map((chat) => chat.describe());
  }

  all(): Chat[] {
    return [...this.#chats.values()].map(({ record }) => publicOf(record));
  }

  async add({ service, name = service, tokens, ...given }: ParsedInput<'chat.add'>): Promise<Pairing> {
    const { closing: signal } = this.#automations.parts;
    if (given.conductor) this.#conductors.get(given.conductor);
    const earlier = this.#chats.get(name)?.record;
    const api = given.api ?? (earlier?.service === service ? earlier.api : undefined);
    const bot = await (
      await openService(service, { tokens, api, signal })
    )
      .identify()
      .catch((error: unknown) => {
        if (!(error instanceof ServiceError)) throw error;
        throw new MusterError(
          error.fault === 'denied' ? 'INVALID_INPUT' : 'DELIVERY_FAILED',
          `${error.message}. Nothing was saved.`,
        );
      });
    return this.#serial.run('', async () => {
      const fields = { name, service, api, botId: bot.id, bot: bot.name, tokensAt: Date.now() };
      // On macOS, names that differ in case alone would share a file.
      const known = [...this.#chats.values()].find(
        ({ record }) => record.name.toLowerCase() === name.toLowerCase(),
      );
      if (known && (known.record.name !== name || keyOf(known.record) !== keyOf(fields)))
        throw new MusterError(
          'ALREADY_EXISTS',
          `The chat "${known.record.name}" exists already. Give this one another name.`,
        );
      const taken = takenBy(fields, known);
      if (taken) throw new MusterError('ALREADY_EXISTS', `${taken}. Each chat needs a bot of its own.`);
      if (known) await known.stop();
      const record = {
        users: [],
        ...known?.record,
        ...fields,
        conductor: given.conductor ?? known?.record.conductor,
      };
      this.#store.saveTokens(name, tokens);
      this.#store.save(record);
      const chat = known ?? this.#open(record);
      chat.update(record);
      chat.note(known ? 'token_replaced' : 'added');
      this.#automations.escalations.closeAllOf({ kind: 'chat', id: name });
      this.#start(chat);
      return this.pair(name);
    });
  }

  pair(name: string): Pairing {
    const chat = this.#get(name);
    const [code, expiresAt] = [newCode(), Date.now() + PAIRING_MINUTES * 60_000];
    chat.update({ code: { digest: digestOf(code), expiresAt } });
    const { service, bot } = chat.record;
    const link = service === 'telegram' ? `https://t.me/${bot.slice(1)}?start=${code}` : undefined;
    return { chat: publicOf(chat.record), code, expiresAt, link };
  }

  unpair(name: string, who: string): Chat {
    const chat = this.#get(name);
    const { users: before } = chat.record;
    const [user, other] = before.filter(({ id, name: shown }) =>
      [id, shown, shown.replace(/^@/, '')].includes(who),
    );
    if (!user)
      throw new AdvisedError('NOT_FOUND', `"${who}" is not paired with "${name}".`, {
        command: 'See "muster chat list".',
      });
    if (other)
      throw new MusterError(
        'AMBIGUOUS',
        `Several users are called "${who}". Give an id: ${user.id} or ${other.id}.`,
      );
    const users = before.filter((paired) => paired !== user);
    chat.together(() => {
      if (!users.some(({ place }) => place === user.place)) chat.ledger.forgetPlace(user.place);
      chat.note('unpaired', user.name);
      chat.update({ users });
    });
    return publicOf(chat.record);
  }

  pause(name: string): Promise<void> {
    return this.#halt(name, 'paused');
  }

  resume(name: string): Promise<void> {
    return this.#serial.run('', async () => {
      const chat = this.#get(name);
      await chat.stop();
      chat.update({ halted: undefined });
      chat.note('resumed');
      this.#start(chat);
    });
  }

  stop(name: string): Promise<void> {
    return this.#halt(name, 'stopped');
  }

  remove(name: string): Promise<Chat> {
    return this.#serial.run('', async () => {
      const chat = this.#get(name);
      await this.#release(chat);
      this.#store.remove(name);
      this.#chats.delete(name);
      this.#automations.forget({ kind: 'chat', id: name });
      return publicOf(chat.record);
    });
  }

  async close(): Promise<void> {
    await this.#serial.run('', () =>
      Promise.all([...this.#chats.values()].map((chat) => this.#release(chat))),
    );
  }

  #get(name: string): RunningChat {
    const chat = this.#chats.get(name);
    if (chat) return chat;
    throw new AdvisedError('NOT_FOUND', `There is no chat "${name}".`, {
      command: 'See "muster chat list".',
    });
  }

  #open(record: ChatRecord): RunningChat {
    const chat = new RunningChat(record, {
      automations: this.#automations,
      conductors: this.#conductors,
      store: this.#store,
      everyChat: () => [...this.#chats.values()],
    });
    this.#chats.set(record.name, chat);
    return chat;
  }

  #halt(name: string, halted: Chat['halted'] & string): Promise<void> {
    return this.#serial.run('', async () => {
      const chat = this.#get(name);
      chat.update({ halted });
      chat.note(halted);
      await chat.stop();
    });
  }

  /** A halted chat keeps its bot too. */
  #start(chat: RunningChat): void {
    const { profile, closing } = this.#automations.parts;
    if (closing.aborted) return;
    const taken = takenBy(chat.record, chat);
    if (!taken) holders.set(keyOf(chat.record), { chat, profile });
    if (!chat.record.halted) chat.start(taken);
  }

  async #release(chat: RunningChat): Promise<void> {
    await chat.stop();
    if (!takenBy(chat.record, chat)) holders.delete(keyOf(chat.record));
  }
}
