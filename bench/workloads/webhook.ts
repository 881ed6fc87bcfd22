import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { standInConfig } from '../../scripts/stand-in/tool.ts';
import { promptsIn } from '../../test/rig/stand-in.ts';
import type { Subjects } from '../rig/bench.ts';
import { median, repeat, type Row, timed } from '../rig/report.ts';

const RUNS = 21;
const BURST = 1000;
const AT_ONCE = 20;
const BODY = JSON.stringify({ status: 'failed', log: 'a line of a log\n'.repeat(60) });

/** The least that keeps the promise: one row stored before each answer. */
const BARE_SERVER = `
  const { parentPort, workerData } = require('node:worker_threads');
  const database = new (require('node:sqlite').DatabaseSync)(workerData);
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE events (body)');
  const add = database.prepare('INSERT INTO events VALUES (?)');
  const server = require('node:http').createServer(async (request, response) => {
    add.run(await require('node:stream/consumers').text(request));
    response.writeHead(202).end('{}');
  });
  server.listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));`;

async function post(url: string): Promise<void> {
  const headers = { 'x-webhook-token': 'token', 'x-webhook-sender': 'ci' };
  const response = await fetch(url, { method: 'POST', body: BODY, headers });
  const answer = await response.text();
  if (response.status !== 202) throw new Error(answer);
}

const burst = (url: string): Promise<number> =>
  timed(() => Promise.all(Array.from({ length: AT_ONCE }, () => repeat(BURST / AT_ONCE, () => post(url)))));

export async function webhook({ muster }: Subjects): Promise<Row[]> {
  const { call, root } = muster.sandbox;
  const log = join(root, 'prompts');
  muster.configure(standInConfig({ programStatus: true, log }));
  const { sessionId } = await call('conductor.setup', { name: 'ops', agent: 'stand-in', heartbeat: false });
  await call('watcher.route', { sender: 'ci', conductor: 'ops' });
  const { address } = await call('watcher.create', {
    type: 'webhook',
    name: 'ci',
    port: 0,
    secret: 'token',
    start: true,
  });
  const bare = new Worker(BARE_SERVER, { eval: true, workerData: join(root, 'bare.db') });
  const bareUrl = `http://127.0.0.1:${(await once(bare, 'message'))[0]}`;

  async function untilRead(send: () => Promise<unknown>): Promise<number> {
    await muster.settle();
    const before = promptsIn(log).length;
    return timed(async () => {
      await send();
      while (promptsIn(log).length === before) await sleep(2);
    });
  }

  try {
    const read = await repeat(7, async () => ({
      floor: await untilRead(() => call('message.send', { session: sessionId, text: BODY })),
      figure: await untilRead(() => post(address)),
    }));
    await muster.settle();
    const answers = await repeat(RUNS, async () => ({
      floor: await timed(() => post(bareUrl)),
      figure: await timed(() => post(address)),
    }));
    const row = (name: string, times: number, runs: { figure: number; floor: number }[]): Row => ({
      name,
      unit: 'ms',
      figure: median(runs.map(({ figure }) => figure)),
      floor: median(runs.map(({ floor }) => floor)),
      target: { times },
    });
    return [
      row('One event, to its 202', 2, answers),
      row("One event, to the conductor's prompt", 1.5, read),
      row(`${BURST} events, to the last 202`, 2, [
        { floor: await burst(bareUrl), figure: await burst(address) },
      ]),
    ];
  } finally {
    await bare.terminate();
  }
}
