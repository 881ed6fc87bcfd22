import { MusterError } from '../../../shared/errors.ts';
import type { Attachment, AttachmentChange, McpScope } from '../../../shared/mcp.ts';
import { ownSessionArgument, ownSessionRef, sessionArgument, sessionRef } from '../../inputs.ts';
import { warn } from '../../output/print.ts';
import { table } from '../../output/table.ts';
import { done, plain, shortPath } from '../../output/text.ts';
import { type Verb, verb } from '../../verb.ts';
import { serverArgument } from './catalogue.ts';

const APPLIES: Record<AttachmentChange['applies'], string> = {
  restarted: 'The session was restarted, with its conversation.',
  'after-turn':
    'The session restarts, with its conversation, once its turn has ended and nothing is typed at its prompt.',
  'next-start': 'It applies when the session starts.',
  'needs-restart': 'It applies at the next start; --restart brings that about after the current turn.',
  already: '',
};

const scopeOf = ({ scope, isForFolder }: Attachment): string => (isForFolder ? 'project' : scope);

/** By agent-deck's scopes, with Muster's own. */
export function namesByScope(attachments: Attachment[]): Record<string, string[]> {
  const namesIn = (...scopes: string[]): string[] =>
    attachments.flatMap((one) => (scopes.includes(scopeOf(one)) ? one.name : []));
  return {
    local: namesIn('local'),
    global: namesIn('global'),
    project: namesIn('project'),
    session_only: namesIn('session', 'config'),
  };
}

export const attachedServers = verb({
  name: 'attached',
  summary: 'List the MCP servers that a session has',
  arguments: { session: ownSessionArgument },
  quiet: 'their names',
  examples: ['muster mcp attached api'],
  async run(input, { call }) {
    const { id, title } = await call('session.get', { session: ownSessionRef(input.session) });
    const { attachments, files, needsRestart, problems } = await call('mcp.attached', { session: id });
    problems.forEach((problem) => warn(problem));
    const places = { ...files, session: '', config: 'config.toml' };
    const rows = attachments.map((one) => [
      one.name,
      scopeOf(one),
      shortPath(places[one.scope] ?? ''),
      one.isOwn ? '' : 'not written by Muster',
    ]);
    const list =
      rows.length > 0
        ? table(rows, { header: ['NAME', 'SCOPE', 'FILE'] })
        : `"${plain(title)}" has no MCP servers.`;
    return {
      json: () => ({
        session: title,
        session_id: id,
        ...namesByScope(attachments),
        needs_restart: needsRestart,
      }),
      text: () =>
        needsRestart ? `${list}\nThe session runs with other servers until it is restarted.` : list,
      quiet: [...new Set(attachments.map(({ name }) => plain(name)))].join('\n'),
    };
  },
});

function changeVerb(name: 'attach' | 'detach', summary: string, details: string): Verb {
  return verb({
    name,
    summary,
    details,
    arguments: { session: sessionArgument, name: serverArgument },
    flags: {
      local: { help: "in the project's .mcp.json, for every session in its folder (the default)" },
      global: { help: "in the agent's user config, for all its runs" },
      sessionOnly: { help: "for this session alone, in none of the project's or the user's files" },
      restart: { help: 'restart the session with its conversation, after the current turn' },
    },
    examples: [`muster mcp ${name} api memory --restart`, `muster mcp ${name} api docs --global`],
    async run(input, { call }) {
      const flags: Record<McpScope, boolean | undefined> = {
        local: input.local,
        global: input.global,
        session: input.sessionOnly,
      };
      const [scope, other] = (Object.keys(flags) as McpScope[]).filter((key) => flags[key]);
      if (other)
        throw new MusterError('INVALID_INPUT', 'Give only one of --local, --global and --session-only.');
      const { sessionId, title, scopes, files, isChanged, attachments, applies } = await call(`mcp.${name}`, {
        session: sessionRef(input.session),
        name: input.name,
        scope,
        restart: input.restart,
      });
      if (name === 'detach' && attachments.length > 0) {
        const from = attachments.map(scopeOf).join(' and ');
        warn(
          `"${title}" still gets "${input.name}" from the ${from} scope. "muster mcp attached" shows where.`,
        );
      }
      const what =
        name === 'detach'
          ? `Detached "${input.name}" from`
          : isChanged
            ? `Attached "${input.name}" to`
            : `"${input.name}" was already attached to`;
      const where = files.length > 0 ? files.map(shortPath).join(', ') : scopes.join(', ');
      return done(`${what} "${title}" (${where}). ${APPLIES[applies]}`.trim(), {
        session: title,
        session_id: sessionId,
        mcp: input.name,
        scope: scopes[0],
        changed: isChanged,
        restarted: applies === 'restarted',
        applies,
      });
    },
  });
}

export const attachServer = changeVerb(
  'attach',
  'Give a session an MCP server',
  'No secret is written into the project, and an entry that someone else wrote is never replaced.',
);

export const detachServer = changeVerb(
  'detach',
  'Take an MCP server from a session',
  'Only what Muster put there is removed. Without a scope, it leaves the session and its project.',
);
