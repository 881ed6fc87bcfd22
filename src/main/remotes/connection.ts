import { musterCommand, startSsh } from '../../client/ssh/command.ts';
import { faultOf, HostError, quoted } from '../../client/ssh/faults.ts';
import { messageOf } from '../../shared/errors.ts';
import { lineReader } from '../../shared/lines.ts';
import { BEAT_MS, type FromHost, GREETING, type ToHost } from '../../shared/link-wire.ts';
import type { Remote } from '../../shared/remote.ts';
import { MAX_FRAME_BYTES, parseFrame } from './frames.ts';

const MAX_SILENT_BEATS = 3;
/** A login, and a cold start of the host's engine. */
const MAX_BEATS_TO_GREETING = 12;
const MAX_PREAMBLE_LINES = 10_000;

export interface Connection {
  send(frame: ToHost): void;
  close(): void;
  /** Resolves to the cause. */
  ended: Promise<HostError>;
}

/** One run of ssh, with `muster remote serve` at its other end. */
export function connect(
  remote: Remote,
  env: NodeJS.ProcessEnv,
  on: { ready(): void; frame(frame: FromHost): void },
): Connection {
  const { child, ended } = startSsh(remote.host, musterCommand(remote, ['remote', 'serve']), env);
  const givenUp = Promise.withResolvers<HostError>();
  let isReady = false;
  let isOver = false;
  let preambleLines = 0;
  // Counted in beats and not by the clock, so that a stall of this process is not taken for the host's silence.
  let silentBeats = 0;

  function giveUp(error: HostError): void {
    isOver = true;
    givenUp.resolve(error);
    child.stdout.destroy();
    child.kill('SIGKILL');
  }
  const refuse = (what: string): void =>
    giveUp(new HostError('engine', `${remote.name} sent ${what}, so Muster hung up.`));

  function receive(line: string): void {
    if (isOver || !line) return;
    if (isReady) {
      const frame = parseFrame(line);
      if (!frame) return refuse('something that is not an answer');
      try {
        return on.frame(frame);
      } catch (error) {
        // Thrown from a stream's event, it would end the engine.
        return refuse(`something unusable (${quoted(messageOf(error))})`);
      }
    }
    isReady = line === GREETING;
    if (isReady) on.ready();
    else if (++preambleLines > MAX_PREAMBLE_LINES) refuse('endless text as it logged in');
  }

  const beat = setInterval(() => {
    if (++silentBeats > (isReady ? MAX_SILENT_BEATS : MAX_BEATS_TO_GREETING))
      giveUp(new HostError('unreachable', `${remote.name} does not answer.`));
    else if (isReady) child.stdin.write('\n');
  }, BEAT_MS);
  const read = lineReader(receive);
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    if (read(chunk) > MAX_FRAME_BYTES) refuse(`an answer of over ${MAX_FRAME_BYTES / 1024 / 1024} MB`);
    if (isReady) silentBeats = 0;
  });

  return {
    send: (frame) => void child.stdin.write(`${JSON.stringify(frame)}\n`),
    close: () => giveUp(new HostError('unreachable', `The link to ${remote.name} is closed.`)),
    ended: Promise.race([givenUp.promise, ended.then((exit) => faultOf(remote, exit))]).finally(() =>
      clearInterval(beat),
    ),
  };
}
