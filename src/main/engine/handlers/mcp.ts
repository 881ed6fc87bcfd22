import type { ParsedInput } from '../../../shared/contract.ts';
import type { Attachment, AttachmentChange } from '../../../shared/mcp.ts';
import { editConfig } from '../../config/edit-config.ts';
import { findSession } from '../../registry/find-session.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { refuseAgent } from '../../sessions/caller.ts';
import { restartAfterTurn } from '../../sessions/restart.ts';
import type { EngineParts, Handlers, Named, RequestContext } from './handler.ts';

// None of this is loaded until it is first needed.
const attachments = () => import('../../extensions/mcp/attachments.ts');
const catalogue = () => import('../../extensions/mcp/catalogue.ts');
const changes = () => import('../../extensions/mcp/changes.ts');
const entries = () => import('../../extensions/mcp/entries.ts');
const pool = () => import('../../extensions/mcp/pool/control.ts');

type Insert<Result> = (session: SessionRecord) => Promise<Result>;

/** Checks the servers that a new session is to have, and returns an `insert` that also attaches them. */
export async function attachingServers<Result>(
  parts: EngineParts,
  { mcps: names = [], worktree }: ParsedInput<'session.add'>,
  insert: Insert<Result>,
): Promise<Insert<Result>> {
  if (names.length === 0) return insert;
  const [{ requireServer, requireUsableName }, { withServers }] = await Promise.all([catalogue(), changes()]);
  for (const name of names) {
    requireServer(parts.config.current, name);
    requireUsableName(name);
  }
  return (session) => withServers(parts, session, { names, isInNewWorktree: !!worktree }, insert);
}

async function ownAttachments(parts: EngineParts, session: SessionRecord): Promise<Attachment[]> {
  if (Object.keys(parts.config.current.mcps).length === 0) return [];
  const { attachmentsOf, subjectOf } = await attachments();
  return attachmentsOf(parts, await subjectOf(parts, session), { ownOnly: true }).attachments;
}

/** A fork in a worktree leaves its project's file behind, so it takes those servers as its own. */
export async function serversOfFork(
  parts: EngineParts,
  parent: SessionRecord,
  isInNewWorktree: boolean,
): Promise<string[] | undefined> {
  const found = isInNewWorktree ? await ownAttachments(parts, parent) : [];
  const local = found.flatMap(({ name, scope }) => (scope === 'local' ? name : []));
  return local.length > 0 ? [...new Set([...local, ...(parent.mcps ?? [])])] : parent.mcps;
}

export function mcpHandlers(parts: EngineParts): Handlers<Named<'mcp'>> {
  const { config, registry } = parts;
  const subjectOf = async (session: string) =>
    (await attachments()).subjectOf(parts, findSession(registry, session));
  const attached = async (session: string) =>
    (await attachments()).sessionServers(parts, await subjectOf(session));
  // A server is a command that runs outside every agent's sandbox.
  const onlyUser = ({ caller }: RequestContext) =>
    refuseAgent(parts, caller, 'change the MCP servers in config.toml');

  async function apply(sessionId: string): Promise<AttachmentChange['applies']> {
    const outcome = await restartAfterTurn(parts, sessionId);
    return outcome === 'not-running' ? 'next-start' : outcome;
  }

  async function change(
    input: ParsedInput<'mcp.attach'>,
    request: RequestContext,
    verb: 'attach' | 'detach',
  ): Promise<AttachmentChange> {
    if (input.scope === 'global') await refuseAgent(parts, request.caller, "change an agent's user config");
    const subject = await subjectOf(input.session);
    const { id, title, launch } = subject.session;
    const made = await (await changes())[verb](parts, subject, input.name, input.scope);
    if (verb === 'detach') (await entries()).sweepServer(parts, parts.everyProfile(), input.name);
    await registry.saved();
    const { needsRestart: isStale, attachments: all } = await attached(id);
    const unrestarted = !launch ? 'next-start' : isStale ? 'needs-restart' : 'already';
    const applies = input.restart && (isStale || made.isChanged) ? await apply(id) : unrestarted;
    return {
      ...made,
      sessionId: id,
      title,
      attachments: all.filter(({ name }) => name === input.name),
      applies,
    };
  }

  async function refreshFiles(name: string): Promise<void> {
    const { Ledger } = await import('../../extensions/mcp/ledger.ts');
    for (const record of new Ledger(parts.paths).data.records)
      if (record.name === name) await (await entries()).refreshEntries(parts, record);
  }

  return {
    async 'mcp.list'() {
      const { serverView } = await catalogue();
      return Object.keys(config.current.mcps)
        .sort()
        .map((name) => serverView(config.current, name));
    },

    async 'mcp.save'(input, request) {
      await onlyUser(request);
      const { saveServer, serverView } = await catalogue();
      await saveServer(config, input);
      await refreshFiles(input.name);
      return serverView(config.current, input.name);
    },

    async 'mcp.remove'({ name }, request) {
      await onlyUser(request);
      return { files: await (await changes()).removeServer(parts, parts.everyProfile(), name) };
    },

    async 'mcp.setPooled'({ name, pooled }, request) {
      await onlyUser(request);
      const { poolEdits, requirePoolable, requireServer } = await catalogue();
      const server = requireServer(config.current, name);
      if (pooled) requirePoolable(name, server);
      await editConfig(config, poolEdits(config.current, name, pooled));
      await refreshFiles(name);
    },

    async 'mcp.import'(input, request) {
      if (!input.dryRun) await onlyUser(request);
      return (await import('../../extensions/mcp/import.ts')).importServers(parts, input);
    },

    'mcp.test': async (input, { hungUp }) =>
      (await import('../../extensions/mcp/probe.ts')).probeServer(parts, input, hungUp),

    'mcp.attached': ({ session }) => attached(session),
    'mcp.ownAttachments': ({ session }) => ownAttachments(parts, findSession(registry, session)),
    'mcp.attach': (input, request) => change(input, request, 'attach'),
    'mcp.detach': (input, request) => change(input, request, 'detach'),

    'mcp.poolStatus': async () => (await pool()).poolStatus(parts),
    'mcp.poolStart': async ({ name }) => (await pool()).startPooled(parts, name),
    'mcp.poolStop': async ({ name }) => (await pool()).stopPooled(parts, name),
  };
}
