import type { Socket } from 'node:net';
import { messageOf } from '../../../shared/errors.ts';
import { unknownTerminal } from '../errors.ts';
import { EARLY_STATUS_MS, SCREEN_INTERVAL_MS, untilNextGlance } from '../observing.ts';
import { ViewerFlow } from '../viewer-flow.ts';
import {
  type FromHost,
  type InputOf,
  type Operation,
  type Operations,
  parseFrames,
  type Request,
  sendFrame,
} from './protocol.ts';
import { setColours } from './colour-queries.ts';
import { PtyTerminal } from './pty-terminal.ts';

type Handlers = { [Name in Operation]: (input: InputOf<Name>, body: Buffer) => ReturnType<Operations[Name]> };
type Send = (message: FromHost, body?: Uint8Array) => void;

/** Above the largest paste, and below what any four letters make when they are read as a length. */
const MAX_REQUEST_BYTES = 256 * 1024 * 1024;

/** Returns a function that stops it. */
function followScreen(terminal: PtyTerminal, isGlance: boolean, send: Send): () => void {
  let timer: NodeJS.Timeout | undefined;
  let last = '';
  const report = (): void => {
    timer = undefined;
    const screen = terminal.state.screen();
    const text = JSON.stringify(screen);
    if (text !== last) send({ type: 'screen', id: terminal.info.id, screen });
    last = text;
  };
  const schedule = (): void =>
    void (timer ??= setTimeout(report, isGlance ? untilNextGlance() : SCREEN_INTERVAL_MS));
  terminal.on('output', schedule).on('resize', schedule);
  report();
  return () => {
    clearTimeout(timer);
    terminal.off('output', schedule).off('resize', schedule);
  };
}

function followSequences(terminal: PtyTerminal, type: 'status' | 'title', send: Send): () => void {
  const report = (payload: string): void => send({ type, id: terminal.info.id, payload });
  terminal.on(type, report);
  return () => terminal.off(type, report);
}

function showTerminal(terminal: PtyTerminal, socket: Socket, send: Send): ViewerFlow {
  const flow: ViewerFlow = new ViewerFlow(
    {
      pause: () => {},
      resume: () => {},
      requestSnapshot: (withHistory) => flow.paint(terminal.state.snapshot(withHistory), terminal.state.size),
    },
    {
      paint: (snapshot, size) => send({ type: 'paint', size }, snapshot),
      write: (output) => send({ type: 'output' }, output),
    },
  );
  const output = (bytes: Buffer): void => flow.output(bytes);
  const repaint = (): void => flow.repaint();
  const end = (): void => {
    flow.close();
    terminal.off('output', output).off('resize', repaint).off('dispose', end);
    send({ type: 'closed' });
  };
  terminal.on('output', output).on('resize', repaint).on('dispose', end);
  socket.on('close', end);
  repaint();
  return flow;
}

/** Serves one connection to the host: an engine's, or a viewer's. */
export function serveConnection(
  socket: Socket,
  terminals: Map<string, PtyTerminal>,
  onSpawn: (terminal: PtyTerminal) => void,
): void {
  const send: Send = (message, body) => sendFrame(socket, message, body);
  const observations = new Map<string, (() => void)[]>();
  const earlyStatuses = new Map<string, string[]>();
  let flow: ViewerFlow | undefined;

  function find(id: string): PtyTerminal {
    const terminal = terminals.get(id);
    if (!terminal) throw unknownTerminal(id);
    return terminal;
  }

  function stopObserving(id: string): void {
    for (const stop of observations.get(id) ?? []) stop();
    observations.delete(id);
  }

  function keepEarlyStatuses(terminal: PtyTerminal): void {
    const early: string[] = [];
    const keep = (payload: string): void => void early.push(payload);
    terminal.on('status', keep);
    earlyStatuses.set(terminal.info.id, early);
    setTimeout(() => {
      terminal.off('status', keep);
      earlyStatuses.delete(terminal.info.id);
    }, EARLY_STATUS_MS);
  }

  const handlers: Handlers = {
    list: () => [...terminals.values()].map(({ info }) => info),
    spawn(spec) {
      const terminal = new PtyTerminal(spec);
      terminals.set(spec.id, terminal);
      keepEarlyStatuses(terminal);
      onSpawn(terminal);
      return terminal.info;
    },
    dispose({ id }) {
      stopObserving(id);
      terminals.get(id)?.dispose();
      terminals.delete(id);
    },
    write: ({ id }, body) => find(id).write(body),
    paste: ({ id, text }) => find(id).paste(text),
    bracketsPaste: ({ id }) => find(id).state.bracketsPaste,
    colouredLines: ({ id }) => find(id).state.colouredLines(),
    screen: ({ id }) => find(id).state.screen(),
    text: ({ id, colors }) => find(id).state.text(colors),
    observe({ id, screens, isGlance, statuses, titles }) {
      const terminal = find(id);
      stopObserving(id);
      observations.set(id, [
        ...(screens ? [followScreen(terminal, isGlance, send)] : []),
        ...(statuses ? [followSequences(terminal, 'status', send)] : []),
        ...(titles ? [followSequences(terminal, 'title', send)] : []),
      ]);
      if (!statuses) return;
      for (const payload of earlyStatuses.get(id) ?? []) send({ type: 'status', id, payload });
      earlyStatuses.delete(id);
    },
    view({ id, size }) {
      find(id).resize(size);
      flow = showTerminal(find(id), socket, send);
    },
    resize: ({ id, size }) => find(id).resize(size),
    setColours,
    acknowledge: ({ byteCount }) => flow?.acknowledge(byteCount),
  };

  function handle<Name extends Operation>({ serial, name, input }: Request<Name>, body: Buffer): void {
    let outcome: { value: unknown } | { error: string };
    try {
      outcome = { value: handlers[name](input, body) };
    } catch (error) {
      outcome = { error: messageOf(error) };
    }
    if (typeof serial === 'number') send({ type: 'reply', serial, ...outcome });
  }

  socket.on(
    'data',
    parseFrames<Request>(handle, () => socket.destroy(), MAX_REQUEST_BYTES),
  );
  // An engine that dies resets the connection, and `close` follows.
  socket.on('error', () => {});
  socket.on('close', () => [...observations.keys()].forEach(stopObserving));
}
