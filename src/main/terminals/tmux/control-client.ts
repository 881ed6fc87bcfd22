import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { onlyStreams } from '../../../client/descriptors.ts';
import { REPLY_DEADLINE_MS } from '../errors.ts';
import { type Command, commandLine, replyCount } from './commands.ts';
import { type ControlEvents, parseControl } from './control-parser.ts';
import { admit, dismiss, registerClient } from './doorway.ts';

export const TOO_LATE = 'tmux did not answer in time';

export interface TmuxAddress {
  executable: string;
  socket: string;
}

export interface ClientEvents extends Omit<ControlEvents, 'reply'> {
  /** The client had attached and is now gone, not by `close`. */
  lost(): void;
}

/** One list of lines for each command. */
export type Replies = string[][];

interface Request {
  count: number;
  replies: Replies;
  settle(outcome: Replies | Error): void;
}

/** A request that times out keeps its place in the queue, so that its late reply is not taken for the next one's. */
function withDeadline<Result>(
  start: (settle: Request['settle']) => void,
  read: (replies: Replies) => Result,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const deadline = setTimeout(() => reject(new Error(TOO_LATE)), REPLY_DEADLINE_MS);
    start((outcome) => {
      clearTimeout(deadline);
      if (outcome instanceof Error) reject(outcome);
      else resolve(read(outcome));
    });
  });
}

/** A tmux client in control mode. */
export class ControlClient {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #socket: string;
  readonly #requests: Request[] = [];
  readonly #exited: Promise<void>;
  #state: 'attaching' | 'attached' | 'gone' = 'attaching';
  #isClosing = false;

  /** `args` end in the command that attaches the client. */
  static attach(address: TmuxAddress, args: string[], events: ClientEvents): Promise<ControlClient> {
    return new Promise((resolve, reject) => {
      let isLate = false;
      const deadline = setTimeout(() => {
        isLate = true;
        reject(new Error(TOO_LATE));
      }, REPLY_DEADLINE_MS);
      void admit(address.socket, async () => {
        if (isLate) return;
        const client = new ControlClient(address, args, events);
        // Past the deadline too, since killing a client during its handshake can crash the server as well.
        const outcome = await new Promise((settle) =>
          client.#requests.push({ count: 1, replies: [], settle }),
        );
        if (outcome instanceof Error || isLate) await client.#kill();
        if (outcome instanceof Error) throw outcome;
        resolve(client);
      })
        .catch(reject)
        .finally(() => clearTimeout(deadline));
    });
  }

  private constructor({ executable, socket }: TmuxAddress, args: string[], events: ClientEvents) {
    // The server inherits this empty environment and this folder from its first client.
    this.#child = spawn(executable, ['-u', '-C', '-S', socket, ...args], {
      env: {},
      cwd: '/',
      detached: true,
      // With -N it starts no server, and ends with the app.
      stdio: args.includes('-N') ? 'pipe' : onlyStreams('pipe', 'pipe', 'pipe'),
    }) as ChildProcessWithoutNullStreams;
    this.#socket = socket;
    registerClient(socket, this.#child);
    let complaint = '';
    const parse = parseControl({
      output: events.output,
      notice: events.notice,
      reply: ({ lines, failed, requested }) => {
        if (this.#state === 'attaching' && !failed) this.#state = 'attached';
        else if (this.#state === 'attached' && !requested) return;
        this.#onReply(lines, failed);
      },
    });
    this.#child.stdout.on('data', parse);
    this.#child.stderr.on('data', (text: Buffer) => (complaint += text));
    // A broken pipe means that the client has ended, which is handled below.
    this.#child.stdin.on('error', () => {});
    this.#exited = new Promise((resolve) => {
      const end = (cause: string): void => {
        const wasAttached = this.#state === 'attached';
        this.#state = 'gone';
        // The server holds the other end of these, and a stalled one would keep them open.
        this.#child.stdin.destroy();
        this.#child.stdout.destroy();
        if (wasAttached && !this.#isClosing) events.lost();
        for (const request of this.#requests.splice(0)) request.settle(new Error(`tmux: ${cause}`));
        resolve();
      };
      this.#child.on('error', (error) => end(error.message));
      this.#child.on('exit', () => end(complaint.trim() || 'the connection closed'));
    });
  }

  /**
   * tmux runs the commands with no output in between, and stops at the first that fails.
   * `settle` is called in step with the output events, which a promise would not be.
   */
  send(commands: Command[], settle: Request['settle'] = () => {}): void {
    if (this.#state === 'gone') return settle(new Error('tmux: the connection closed'));
    if (commands.length === 0) return settle([]);
    this.#requests.push({ count: replyCount(commands), replies: [], settle });
    this.#child.stdin.write(`${commandLine(commands)}\n`);
  }

  /** As `send`, with a deadline. `read` is called in step with the other events, even after the deadline. */
  run<Result>(commands: Command[], read: (replies: Replies) => Result): Promise<Result> {
    return withDeadline((settle) => this.send(commands, settle), read);
  }

  /** Whatever `send` is given in `work` goes out in one write, so that the server wakes once. */
  batch(work: () => void): void {
    this.#child.stdin.cork();
    work();
    this.#child.stdin.uncork();
  }

  /** Detaches once the commands sent so far have run. */
  close(): Promise<void> {
    this.#isClosing = true;
    return dismiss(this.#socket, async () => {
      if (this.#state === 'attached' && this.#requests.length > 0) {
        await this.run([['display-message', '-p', '']], () => {}).catch(() => {});
      }
      await this.#kill();
    });
  }

  async #kill(): Promise<void> {
    this.#state = 'gone';
    this.#child.kill('SIGKILL');
    await this.#exited;
  }

  #onReply(lines: string[], failed: boolean): void {
    const request = this.#requests[0];
    if (!request) return;
    request.replies.push(lines);
    if (!failed && request.replies.length < request.count) return;
    this.#requests.shift();
    request.settle(failed ? new Error(`tmux: ${lines.join(' ')}`) : request.replies);
  }
}
