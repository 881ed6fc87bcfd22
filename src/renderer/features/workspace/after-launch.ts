/** Time for the first terminals to be shown. */
const LAUNCH_MS = 300;

let launched: Promise<void> | undefined;

/** For work that would hold up the first terminals, and can wait. */
export function afterLaunch(): Promise<void> {
  return (launched ??= new Promise((resolve) => setTimeout(resolve, LAUNCH_MS)));
}
