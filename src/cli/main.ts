import { homePaths } from '../client/home.ts';
import { PACKED } from '../shared/link-wire.ts';
import { linkEngine } from './engine-link.ts';
import { requireFileAccess } from './file-flags.ts';
import { type Form, printFailure, printReport, tell } from './output/print.ts';
import { parse } from './parse.ts';
import type { Family, Report, Verb } from './verb.ts';

/** Runs one command line. */
export async function main(table: (Verb | Family)[], given: string[], firstSteps: string[]): Promise<void> {
  const isFromAfar = given[0] === PACKED;
  const args = isFromAfar
    ? (JSON.parse(Buffer.from(given[1] ?? '', 'base64').toString()) as string[])
    : given;
  // A command line that cannot be parsed still gets its error in the form that it asks for.
  let form: Form = { json: args.includes('--json') || args.includes('-json') };
  try {
    const invocation = parse(table, args, firstSteps);
    if (!invocation) return;
    const { verb, input, profile } = invocation;
    const streams = typeof verb.streams === 'function' ? verb.streams(input) : verb.streams;
    form = { json: Boolean(input.json), quiet: Boolean(input.quiet), streams };
    const emit = (item: Report): boolean => printReport(item, form);
    const paths = homePaths();
    // The command line goes there whole, so on the host `--host` has already been obeyed.
    if (invocation.host !== undefined && !isFromAfar) {
      const { call, finish } = linkEngine(paths, { lookAfter: true });
      const remote = await call('remote.get', { name: invocation.host }).finally(finish);
      return void (await (await import('./on-host.ts')).runVerbOnHost(remote, args));
    }
    const link = linkEngine(paths, { lookAfter: !verb.managesEngine, profile });
    const report = await requireFileAccess(verb, input, link.call)
      .then(() =>
        verb.run(input, {
          paths,
          call: link.call,
          profile,
          callIn: link.callIn,
          subscribe: link.subscribe,
          json: form.json,
          tell,
          emit,
        }),
      )
      .finally(link.finish);
    emit(report);
  } catch (error) {
    printFailure(error, form);
  }
}
