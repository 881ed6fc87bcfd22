import { type Client, createClient } from '../../../client/client.ts';
import { attemptStart } from '../../../client/headless.ts';
import type { HomePaths } from '../../../client/home.ts';
import { compareVersions, version } from '../../../client/install.ts';
import { REFUSAL, REFUSED_EXIT } from '../../../client/ssh/command.ts';
import { messageOf, toErrorData } from '../../../shared/errors.ts';
import { lineReader } from '../../../shared/lines.ts';
import { BEAT_MS, type FromHost, GREETING, type ToHost } from '../../../shared/link-wire.ts';
import { untilEngineEnded } from '../../engine-exit.ts';
import { type RelayedTerminal, relayTerminal } from './relay-terminal.ts';

/** sshd may take hours to notice that a laptop has gone to sleep. */
const MAX_SILENT_BEATS = 12;

const tell = (frame: FromHost): void => void process.stdout.write(`${JSON.stringify(frame)}\n`);

function refuse(kind: string, detail: string): never {
  process.stderr.write(`${REFUSAL} ${kind} ${detail.replaceAll('\n', ' ')}\n`);
  process.exit(REFUSED_EXIT);
}

/** A headless engine makes way if it is older or, with `renew`, of the copy that has just been replaced. */
async function requireThisVersion({ call }: Client, renew: boolean): Promise<void> {
  const engine = await call('engine.info', {});
  const age = compareVersions(version, engine.version);
  if (age < 0) refuse('version', engine.version);
  if (age > 0 && engine.mode === 'desktop') refuse('app', engine.version);
  if (engine.mode === 'desktop' || (age === 0 && !renew)) return;
  await call('engine.handOver', {});
  await untilEngineEnded(engine.pid);
}

/** Joins stdio to this machine's engine, until the other end hangs up or falls silent. */
export async function relay(
  paths: HomePaths,
  { profile, renew = false }: { profile?: string; renew?: boolean },
): Promise<never> {
  const connect = (): Client =>
    createClient(paths, { profile, startEngine: (waitEnded) => attemptStart(paths, waitEnded) });
  const fail = (error: unknown): never => refuse('engine', messageOf(error));
  const client = connect();
  const terminals = new Map<number, RelayedTerminal>();
  let isGreeted = false;
  let silentBeats = 0;

  function receive(frame: ToHost): void {
    if ('id' in frame) {
      const { id, name, input, isAgent } = frame;
      client.forward(name, input, { id, isAgent }).then(
        (result) => tell({ id, result }),
        (error: unknown) => tell({ id, error: toErrorData(error) }),
      );
    } else if ('open' in frame) terminals.set(frame.terminal, relayTerminal(connect(), frame, tell));
    else if ('send' in frame) terminals.get(frame.terminal)?.send(frame.send);
    else if ('drawn' in frame) terminals.get(frame.terminal)?.drawn(frame.drawn);
    else {
      terminals.get(frame.terminal)?.close();
      terminals.delete(frame.terminal);
    }
  }

  try {
    await requireThisVersion(client, renew);
    await client.subscribe({
      onPush: (push) => isGreeted && tell({ push }),
      onResumed: () => void requireThisVersion(client, false).then(() => tell({ resumed: true }), fail),
      onLost: fail,
    });
  } catch (error) {
    fail(error);
  }
  process.stdout.on('error', () => process.exit()).write(`\n${GREETING}\n`);
  isGreeted = true;
  setInterval(
    () => (++silentBeats > MAX_SILENT_BEATS ? process.exit() : process.stdout.write('\n')),
    BEAT_MS,
  );

  const read = lineReader((line) => line && receive(JSON.parse(line) as ToHost));
  for await (const chunk of process.stdin.setEncoding('utf8') as AsyncIterable<string>) {
    silentBeats = 0;
    read(chunk);
  }
  process.exit();
}
