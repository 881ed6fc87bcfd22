import { processes } from '../system/processes.ts';

/** The leader of the process group that has the keyboard, in the terminal where `pid` runs. */
export async function foregroundOf(pid: number | undefined): Promise<number | undefined> {
  const [info] = pid ? await processes.list([pid]) : [];
  return info && info.foregroundGroupId > 0 ? info.foregroundGroupId : undefined;
}
