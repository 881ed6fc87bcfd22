import { homePaths } from '../client/home.ts';
import { linkEngine } from './engine-link.ts';
import { printFailure, printReport, tell } from './output/print.ts';
import { parse } from './parse.ts';
import { commandTable, FIRST_STEPS } from './table.ts';

async function main(args: string[]): Promise<void> {
  // A command line that cannot be parsed still gets its error in the form that it asks for.
  let json = args.includes('--json') || args.includes('-json');
  try {
    const invocation = parse(commandTable, args, FIRST_STEPS);
    if (!invocation) return;
    const { verb, input } = invocation;
    json = Boolean(input.json);
    const paths = homePaths();
    const link = linkEngine(paths, { lookAfter: !verb.managesEngine });
    const report = await verb.run(input, { paths, call: link.call, json, tell }).finally(link.finish);
    printReport(report, { json, quiet: Boolean(input.quiet) });
  } catch (error) {
    printFailure(error, { json });
  }
}

void main(process.argv.slice(2));
