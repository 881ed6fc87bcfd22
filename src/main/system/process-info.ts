export interface ProcessInfo {
  pid: number;
  parentPid: number;
  groupId: number;
  /** The process group in the foreground of its terminal; 0 or less without a terminal. */
  foregroundGroupId: number;
  /** With the pid, identifies the process: pids are reused. Milliseconds since the epoch. */
  startedAt: number;
}

/** How one platform tells about processes. One that has ended, or is another user's, reads as nothing. */
export interface ProcessReader {
  /** The user's live processes, or those of the given pids. */
  list(pids?: number[]): Promise<ProcessInfo[]>;
  /** The user's pids other than these, which cost nothing. */
  pidsBut(known: Set<number>): Promise<number[]>;
  /** The value of an environment variable in each process that was started with it. */
  variable(pids: number[], name: string): Promise<Map<number, string>>;
  /** The variables that a process was started with. */
  environment(pid: number): Promise<Record<string, string>>;
  commandLines(pids: number[]): Promise<Map<number, string[]>>;
  openFiles(pid: number): Promise<string[]>;
  folder(pid: number): Promise<string | undefined>;
}
