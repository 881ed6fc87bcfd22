import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mapTexts, type McpWiring } from '../mcp.ts';

export const mcp: McpWiring = {
  userConfig(env) {
    const folder =
      env.OPENCODE_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(env.HOME ?? '', '.config'), 'opencode');
    const [plain, commented] = [join(folder, 'opencode.json'), join(folder, 'opencode.jsonc')];
    return {
      path: !existsSync(plain) && existsSync(commented) ? commented : plain,
      format: 'json',
      key: 'mcp',
    };
  },
  mergesWith: 'opencode.json',
  toEntry: (server) =>
    'url' in server
      ? { type: 'remote', url: server.url, enabled: true }
      : { type: 'local', command: [server.command], enabled: true },
  fromEntry(entry) {
    if (JSON.stringify(entry).includes('{file:')) throw new Error('it takes a value from a file');
    const { command, environment, url, headers, cwd } = mapTexts(entry, (text) =>
      text.replace(/\{env:(\w+)\}/g, '${$1}'),
    );
    const [program, ...args] = [command].flat();
    return { command: program, args, env: environment, cwd, url, headers };
  },
};
