import { version } from '../../client/install.ts';
import type { Call, Check, Result } from '../../shared/contract.ts';
import { messageOf } from '../../shared/errors.ts';
import { table, type Cell } from '../output/table.ts';
import { verb } from '../verb.ts';

const MARKS: Record<Check['result'], Cell> = {
  ok: { text: '✓', color: 'green' },
  note: { text: '!', color: 'yellow' },
  broken: { text: '✕', color: 'red' },
};

/** An engine that cannot start is a finding, and no reason to stop. */
async function examineEngine(call: Call): Promise<Partial<Result<'engine.doctor'>> & { checks: Check[] }> {
  try {
    return await call('engine.doctor', {});
  } catch (error) {
    return { checks: [{ name: 'engine', result: 'broken', detail: messageOf(error) }] };
  }
}

function rows({ name, result, detail }: Check): Cell[][] {
  return detail
    .split('\n')
    .map((line, index) => (index === 0 ? [MARKS[result], name, line] : ['', '', line]));
}

export const doctor = verb({
  name: 'doctor',
  summary: 'Check the engine, the terminals, the agents and the settings',
  details: 'It exits with 0 unless something is broken.',
  quiet: 'what is broken',
  examples: ['muster doctor', 'muster doctor --json | jq .engine_pid'],
  managesEngine: true,
  async run(_, { paths, call }) {
    const engine = await examineEngine(call);
    const detail = `Muster ${version} on Node ${process.versions.node}, home ${paths.root}`;
    const checks: Check[] = [{ name: 'command', result: 'ok', detail }, ...engine.checks];
    const broken = checks.filter(({ result }) => result === 'broken');
    return {
      json: () => ({
        success: broken.length === 0,
        version,
        home: paths.root,
        engine_pid: engine.pid ?? null,
        engine_mode: engine.mode ?? null,
        engine_version: engine.version ?? null,
        terminal_host: engine.terminalHost ?? null,
        tmux_socket: engine.tmuxSocket ?? paths.tmuxSocket,
        checks,
      }),
      text: () => table(checks.flatMap(rows)),
      quiet: table(broken.flatMap(rows)),
      failed: broken.length > 0,
    };
  },
});
