import { isTable } from '../../shared/config.ts';
import type { McpDefinition } from '../../shared/mcp.ts';
import type { Adapter } from '../agents/adapter.ts';
import { subjectOf } from '../extensions/mcp/attachments.ts';
import { findServer, isUsableName } from '../extensions/mcp/catalogue.ts';
import { isSameServer, serverOf } from '../extensions/mcp/import.ts';
import { Ledger, type Place } from '../extensions/mcp/ledger.ts';
import type { Entry } from '../agents/mcp.ts';
import type { Services } from '../sessions/services.ts';

/** An entry with any other key has been edited by hand. */
const WRITTEN_KEYS = /^(type|command|args|env|environment|url|httpUrl|headers|http_headers|enabled)$/;

/** agent-deck writes a copy of the server's definition, or a command that connects to its pool. */
function isFromDeck(entry: Entry, agent: Adapter | undefined, known: McpDefinition): boolean {
  if (!Object.keys(entry).every((key) => WRITTEN_KEYS.test(key))) return false;
  const server = serverOf(entry, agent);
  return (server.command === 'agent-deck' && server.args[0] === 'mcp-proxy') || isSameServer(server, known);
}

/** Takes over the entries that agent-deck wrote for these servers, so that they can be detached. No file is changed. */
export async function adoptMcpEntries(services: Services, names: string[]): Promise<void> {
  const ledger = new Ledger(services.paths);
  const seen = new Set<string>();

  function adoptIn(place: Place | undefined, agent?: Adapter): void {
    if (!place || seen.has(place.file.path)) return;
    seen.add(place.file.path);
    for (const { name, entry, isOwn } of ledger.read(place)) {
      const known = names.includes(name) && isUsableName(name) && findServer(services.config.current, name);
      if (known && !isOwn && isTable(entry) && isFromDeck(entry, agent, known))
        ledger.adopt(place, name, entry);
    }
  }

  if (names.length === 0) return;
  for (const session of services.registry.data.sessions.filter(({ agentDeck }) => agentDeck)) {
    try {
      const { adapter, local, global } = await subjectOf(services, session);
      if (services.config.current.manage_mcp_json) adoptIn(local);
      adoptIn(global, adapter);
    } catch (err) {
      services.log.warn({ err, session: session.id }, 'could not read its MCP servers');
    }
  }
}
