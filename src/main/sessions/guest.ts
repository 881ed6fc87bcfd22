import { MusterError } from '../../shared/errors.ts';
import type { Guest, SessionRecord } from '../registry/records.ts';
import { processes } from '../system/processes.ts';

/** The tool that a session runs now. In a shell, that may be an agent that the user started by hand. */
export const runningTool = ({ tool, launch }: SessionRecord): string => launch?.guest?.tool ?? tool;

export async function isGuestInForeground({ pid, startedAt }: Guest): Promise<boolean> {
  const [info] = await processes.list([pid]);
  return info?.startedAt === startedAt && info.groupId === info.foregroundGroupId;
}

/** What is meant for an agent must never reach the shell that it has just left. */
export async function requireGuest(guest: Guest): Promise<void> {
  if (await isGuestInForeground(guest)) return;
  throw new MusterError('INVALID_OPERATION', 'The agent has just left this shell. Start it again there.');
}
