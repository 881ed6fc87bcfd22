import { MusterError } from '../../../shared/errors.ts';
import { type CatalogueServer, type FoundServer, targetOf } from '../../../shared/mcp.ts';
import { durationMs } from '../../../shared/duration.ts';
import { count } from '../../../shared/numbers.ts';
import { oneOf } from '../../choice.ts';
import { callerEnv, currentFolder, folderRef, variablesOf } from '../../inputs.ts';
import { warn } from '../../output/print.ts';
import { table } from '../../output/table.ts';
import { done, plain, shortPath } from '../../output/text.ts';
import { verb } from '../../verb.ts';

export const serverArgument = { help: "the server's name in config.toml", names: 'mcp' } as const;

const TRANSPORTS = ['stdio', 'http', 'sse'] as const;

function serverJson({ name, transport, description, isPooled, ...server }: CatalogueServer): object {
  const { command, args, env, cwd, url, headers } = server;
  const target = transport === 'stdio' ? { command, args, env, cwd } : { url, headers };
  return { name, transport, ...target, description, pooled: isPooled };
}

function header(line: string): [string, string] {
  const [, name, value] = /^([^:=\s]+)\s*[:=]\s*(.*)$/s.exec(line) ?? [];
  if (name === undefined || value === undefined)
    throw new MusterError('INVALID_INPUT', '--header takes "NAME: VALUE".');
  return [name, value];
}

export const listServers = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the MCP servers in config.toml',
  details: 'Values that may be secret are hidden.',
  quiet: 'their names',
  examples: ['muster mcp list'],
  async run(_input, { call }) {
    const servers = await call('mcp.list', {});
    const rows = servers.map((server) => [
      server.name,
      server.isPooled ? 'pooled' : server.transport,
      targetOf(server),
      server.description ?? '',
    ]);
    return {
      json: () => ({ mcps: servers.map(serverJson) }),
      text: () =>
        rows.length > 0
          ? table(rows, { header: ['NAME', 'KIND', 'SERVER', 'DESCRIPTION'], shrinkable: [2, 3] })
          : 'No MCP servers yet. Add one with "muster mcp add", or take your agents\' with "muster mcp import".',
      quiet: servers.map(({ name }) => plain(name)).join('\n'),
    };
  },
});

export const addServer = verb({
  name: 'add',
  summary: 'Add an MCP server to config.toml',
  details:
    'Any value may hold ${VARIABLE}, which is filled in at each start. Put -- before a command that has flags.',
  arguments: {
    name: { help: 'a name for it' },
    target: { help: 'its address, or its command and arguments', variadic: true },
  },
  flags: {
    env: {
      short: 'e',
      value: 'name=value',
      repeatable: true,
      help: "a variable for the server's process; repeatable",
    },
    header: {
      short: 'H',
      value: 'line',
      repeatable: true,
      help: 'an HTTP header, as "NAME: VALUE"; repeatable',
    },
    transport: {
      value: 'kind',
      choices: TRANSPORTS,
      help: 'stdio, http or sse; by default http for an address',
    },
    description: { value: 'text', help: 'what it is for' },
    cwd: { value: 'folder', help: "where its process runs; by default the session's folder" },
    pool: { help: 'share one process among all sessions' },
    force: { short: 'f', help: 'replace a server of that name' },
  },
  examples: [
    'muster mcp add memory --pool -- npx -y @modelcontextprotocol/server-memory',
    "muster mcp add docs https://example.com/mcp -H 'Authorization: Bearer ${DOCS_TOKEN}'",
  ],
  async run({ name, target: [first = '', ...args], ...flags }, { call }) {
    const usual = /^https?:/i.test(first) ? 'http' : 'stdio';
    const transport = oneOf('--transport', flags.transport ?? usual, TRANSPORTS);
    const isLocal = transport === 'stdio';
    if (isLocal ? flags.header : (flags.env ?? flags.cwd ?? args[0])) {
      const misplaced = isLocal
        ? '--header is for an address'
        : 'Arguments, --env and --cwd are for a command';
      throw new MusterError(
        'INVALID_INPUT',
        `${misplaced}, and this server has ${isLocal ? 'a command' : 'an address'}.`,
      );
    }
    // The server will run in other folders than this one.
    const anchored = (word: string): string => (/^\.\.?\/./.test(word) && folderRef(word)) || word;
    const server = await call('mcp.save', {
      name,
      transport,
      ...(isLocal ? { command: anchored(first), args: args.map(anchored) } : { url: first }),
      env: variablesOf(flags.env),
      headers: Object.fromEntries((flags.header ?? []).map(header)),
      description: flags.description,
      cwd: folderRef(flags.cwd),
      pooled: flags.pool,
      replace: flags.force,
    });
    if (server.hasSecretArgument)
      warn(
        'An argument looks like a secret, and "ps" shows the arguments of a server. Prefer --env, if it takes one.',
      );
    return done(`Added "${name}". Try it with "muster mcp test ${name}".`, serverJson(server));
  },
});

export const removeServer = verb({
  name: 'remove',
  aliases: ['rm'],
  summary: 'Remove an MCP server from config.toml, and detach it everywhere',
  arguments: { name: serverArgument },
  examples: ['muster mcp remove memory'],
  async run({ name }, { call }) {
    const { files } = await call('mcp.remove', { name });
    const also = files.map((file) => `\nIt was also taken out of ${shortPath(file)}.`).join('');
    return done(`Removed "${name}".${also}`, { mcp: name, files });
  },
});

const OUTCOMES: Record<FoundServer['outcome'], string> = {
  new: 'would be imported',
  imported: 'imported',
  present: 'already there',
  skipped: 'skipped',
};

export const importServers = verb({
  name: 'import',
  summary: "Copy MCP servers from the agents' own configs into config.toml",
  details: 'Those configs are not changed, and no server in config.toml is replaced.',
  arguments: { names: { help: 'the servers to take; by default all', optional: true, variadic: true } },
  flags: {
    file: { value: 'file', help: 'take them from this .mcp.json instead' },
    dryRun: { help: 'only show what would be imported' },
  },
  quiet: 'the names of the new ones',
  examples: ['muster mcp import --dry-run', 'muster mcp import playwright --file .mcp.json'],
  async run({ names, file, dryRun }, { call }) {
    const { servers, problems } = await call('mcp.import', {
      names: names.length > 0 ? names : undefined,
      file: folderRef(file),
      dryRun,
    });
    problems.forEach((problem) => warn(problem));
    const rows = servers.map(({ name, agent, file: from, summary, outcome, reason }) => [
      name,
      agent ?? shortPath(from),
      reason ? `skipped: ${reason}` : OUTCOMES[outcome],
      summary,
    ]);
    return {
      json: () => ({ success: true, servers, problems }),
      text: () =>
        rows.length > 0
          ? table(rows, { header: ['NAME', 'FROM', 'RESULT', 'SERVER'], shrinkable: [3] })
          : 'No MCP servers were found.',
      quiet: servers
        .flatMap(({ name, outcome }) => (outcome === 'new' || outcome === 'imported' ? name : []))
        .join('\n'),
    };
  },
});

export const testServer = verb({
  name: 'test',
  summary: 'Connect to an MCP server and list its tools',
  arguments: { name: serverArgument },
  flags: { timeout: { value: 'time', help: 'how long it may take; by default 1m' } },
  quiet: "the tools' names",
  examples: ['muster mcp test memory'],
  async run({ name, timeout }, { call }) {
    const timeoutMs = timeout === undefined ? undefined : durationMs('--timeout', timeout);
    const { tools, ...server } = await call('mcp.test', { name, cwd: currentFolder(), callerEnv, timeoutMs });
    const rows = tools.map((tool) => [tool.name, tool.description ?? '']);
    return {
      json: () => ({ success: true, mcp: name, server, tools }),
      text: () =>
        `"${plain(name)}" works, and has ${count(tools.length, 'tool')}.\n${table(rows, { shrinkable: [1] })}`,
      quiet: tools.map((tool) => plain(tool.name)).join('\n'),
    };
  },
});
