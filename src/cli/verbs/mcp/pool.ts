import { MusterError } from '../../../shared/errors.ts';
import { oneOf } from '../../choice.ts';
import { table } from '../../output/table.ts';
import { done } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { serverArgument } from './catalogue.ts';

const SWITCH = ['on', 'off'] as const;
const ACTIONS = ['status', 'start', 'stop'] as const;

export const poolServer = verb({
  name: 'pool',
  summary: 'Share one process of an MCP server among all sessions, or stop doing so',
  details: 'A shared server runs in your home folder, and all sessions see the same state in it.',
  arguments: { name: serverArgument, state: { help: 'on or off', choices: SWITCH } },
  examples: ['muster mcp pool memory on'],
  async run({ name, state }, { call }) {
    const pooled = oneOf('The state', state, SWITCH) === 'on';
    await call('mcp.setPooled', { name, pooled });
    return done(`"${name}" is ${pooled ? '' : 'not '}pooled, for each session from its next start.`, {
      mcp: name,
      pooled,
    });
  },
});

export const pooledServers = verb({
  name: 'server',
  summary: 'Show, start or stop the processes of pooled MCP servers',
  details:
    "One starts with its first session and ends with its last. After stop, a session's next request starts it again.",
  arguments: {
    action: { help: 'status, start or stop', choices: ACTIONS },
    name: { ...serverArgument, optional: true },
  },
  examples: ['muster mcp server status', 'muster mcp server stop memory'],
  async run({ action, name }, { call }) {
    if (oneOf('The action', action, ACTIONS) !== 'status') {
      if (!name) throw new MusterError('INVALID_INPUT', `Name the server to ${action}.`);
      const isStart = action === 'start';
      await call(isStart ? 'mcp.poolStart' : 'mcp.poolStop', { name });
      return done(`${isStart ? 'Started' : 'Stopped'} "${name}".`, {
        mcp: name,
        status: isStart ? 'running' : 'stopped',
      });
    }
    const servers = (await call('mcp.poolStatus', {})).filter(
      (server) => server.name === (name ?? server.name),
    );
    if (name && servers.length === 0)
      throw new MusterError('NOT_FOUND', `There is no pooled server "${name}".`);
    const rows = servers.map((server) =>
      [server.name, server.state, server.pid ?? '', server.sessions, server.restarts, server.error ?? ''].map(
        String,
      ),
    );
    return {
      json: () => ({
        servers: servers.map(({ state, ...server }) => ({ ...server, status: state, transport: 'stdio' })),
      }),
      text: () =>
        rows.length > 0
          ? table(rows, {
              header: ['NAME', 'STATUS', 'PID', 'SESSIONS', 'RESTARTS', 'LAST FAILURE'],
              shrinkable: [5],
            })
          : 'No server is pooled. "muster mcp pool NAME on" shares one.',
    };
  },
});
