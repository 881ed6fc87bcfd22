import { expect } from 'vitest';
import type { Sandbox } from '../rig/sandbox.ts';
import { killEngine, member } from './team.ts';

interface Storm {
  messages: number;
  senders: number;
  agents: number;
  kills: number;
}

/** Parallel senders each wait for their replies while the engine is killed. Resolves to how many were unconfirmed. */
export async function runStorm(
  sandbox: Sandbox,
  { messages, senders, agents, kills }: Storm,
): Promise<number> {
  const tools = ['stand-in', 'reporting'];
  const team = await Promise.all(
    Array.from({ length: agents }, (_, index) =>
      member(sandbox, `agent ${index}`, { tool: tools[index % 2] }),
    ),
  );
  const results = new Map();
  let next = 0;

  async function sender() {
    while (next < messages) {
      const number = next++;
      const args = [
        'session',
        'send',
        team[(number * 7) % agents].id,
        '--wait',
        '--json',
        `say reply ${number}`,
      ];
      const sending = sandbox.muster(args);
      if ((number + 1) % Math.floor(messages / (kills + 1)) === 0 && number < messages - senders)
        await killEngine(sandbox);
      results.set(number, JSON.parse((await sending).stdout));
    }
  }
  await Promise.all(Array.from({ length: senders }, sender));

  const received = team.flatMap((agent) => agent.prompts());
  expect(new Set(received).size).toBe(received.length);
  expect(received.filter((prompt) => !/^say reply \d+$/.test(prompt))).toEqual([]);
  const confirmed = [...results].filter(([, result]) => result.code !== 'UNCONFIRMED');
  expect(confirmed.filter(([number, { content }]) => content !== `● reply ${number}`)).toEqual([]);
  expect(received).toEqual(expect.arrayContaining(confirmed.map(([number]) => `say reply ${number}`)));
  return messages - confirmed.length;
}
