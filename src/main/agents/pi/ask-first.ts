// oxlint-disable-next-line import/default -- this is the file's text, not its exports
import extension from '../../../../resources/pi/ask-first.mjs?raw';
import type { LaunchRequest } from '../adapter.ts';
import { installByContent } from '../mcp.ts';
import { installSkill } from '../skill.ts';

/** Pi has no permission prompts, so an extension adds them. */
export function askFirstArgs(request: LaunchRequest): string[] {
  const { askFirst, installFile, cwd } = request;
  if (!askFirst) return [];
  const allowed = {
    readable: [cwd, installSkill(request), ...request.extraFolders],
    writable: askFirst.conductor?.notes ?? [],
    runsMuster: !!askFirst.conductor,
  };
  const text = `${extension}\nexport default (pi) => askFirst(pi, ${JSON.stringify(allowed)});\n`;
  return ['--extension', installByContent(installFile, 'muster-ask-first.js', text)];
}
