import { expect, vi } from 'vitest';
import { type ChatServer, OWNER } from '../rig/chat/server.ts';
import type { RunResult, Sandbox } from '../rig/sandbox.ts';

/** Runs `muster chat add` against this server, with its tokens on stdin. */
export function addChat(sandbox: Sandbox, bot: ChatServer, ...flags: string[]): Promise<RunResult> {
  return sandbox.muster(['chat', 'add', bot.service, '--api', bot.api, ...flags], { input: bot.tokens });
}

export async function pairedChat(sandbox: Sandbox, bot: ChatServer, ...flags: string[]): Promise<void> {
  const { stdout, stderr } = await addChat(sandbox, bot, '-q', ...flags);
  expect(stderr).toBe('');
  await vi.waitUntil(() => bot.listeners === 1, { timeout: 30_000 });
  bot.say(OWNER, stdout.trim());
  await bot.untilPost('You are paired.');
}

/** Resolves once the bot has acted on all that came before, and has posted all that was waiting. */
export async function roundTrip(bot: ChatServer): Promise<void> {
  const before = bot.postsWith('open for you').length;
  bot.say(OWNER, '!status');
  await expect.poll(() => bot.postsWith('open for you').length).toBe(before + 1);
}
