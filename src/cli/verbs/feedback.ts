import { writeFileSync } from 'node:fs';
import { version } from '../../client/install.ts';
import type { Result } from '../../shared/contract.ts';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { callerEnv } from '../inputs.ts';
import { maskingSummary } from '../output/masked.ts';
import { plainLines } from '../output/text.ts';
import { verb } from '../verb.ts';

/** The masker is in the engine, so without one the report holds nothing that would need it. */
function withoutEngine(): Result<'feedback.prepare'> {
  const setup = `Muster ${version} on Node ${process.versions.node}, ${process.platform} ${process.arch}`;
  return { text: `## What happened\n\nThe engine does not start.\n\n## Set-up\n\n${setup}\n`, masked: [] };
}

function save(file: string, text: string): void {
  try {
    writeFileSync(file, text, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    throw new MusterError(
      'STORAGE_FAILED',
      `Could not write the report (${messageOf(error)}). Choose a new file.`,
    );
  }
}

export const feedback = verb({
  name: 'feedback',
  summary: 'Prepare a bug report with masked diagnostics, for you to read and send',
  details:
    "It holds the versions, the doctor's checks, counts of sessions and the log's latest errors. Muster sends nothing.",
  arguments: { description: { help: 'what happened', optional: true, variadic: true } },
  flags: { output: { short: 'o', value: 'file', help: 'write it to a new file' } },
  examples: ['muster feedback "A finished session still shows as working"', 'muster feedback -o report.md'],
  managesEngine: true,
  async run({ description, output }, { call, tell, json }) {
    const report = await call('feedback.prepare', { description: description.join(' '), callerEnv }).catch(
      (error: unknown) => {
        if (!(error instanceof MusterError) || error.code !== 'ENGINE_UNAVAILABLE') throw error;
        tell(
          `${error.message}\nSo the report has only the versions. Add what you can share of this yourself.`,
        );
        return withoutEngine();
      },
    );
    if (output !== undefined) save(output, report.text);
    if (!json) tell(`${maskingSummary(report)} Nothing was sent.`);
    const shown = output === undefined ? plainLines(report.text) : '';
    return {
      json: () => ({ success: true, report: report.text, masked: report.masked, path: output ?? null }),
      text: () => shown || plainLines(`Wrote ${output}.`),
      quiet: shown,
    };
  },
});
