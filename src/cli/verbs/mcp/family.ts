import type { Family } from '../../verb.ts';
import { attachedServers, attachServer, detachServer } from './attach.ts';
import { addServer, importServers, listServers, removeServer, testServer } from './catalogue.ts';
import { pooledServers, poolServer } from './pool.ts';

export const mcp: Family = {
  name: 'mcp',
  summary: 'Keep a catalogue of MCP servers, and give them to sessions',
  verbs: [
    listServers,
    addServer,
    removeServer,
    importServers,
    testServer,
    attachedServers,
    attachServer,
    detachServer,
    poolServer,
    pooledServers,
  ],
};
