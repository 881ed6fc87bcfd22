import { currentFolder, firstTask, folderRef, launchFlags, launchSettings, taskFlags } from '../inputs.ts';
import { sessionJson } from '../output/session-json.ts';
import { done, shortPath } from '../output/text.ts';
import { verb } from '../verb.ts';

export const add = verb({
  name: 'add',
  summary: 'Add a session, without starting it',
  details: 'A task given here is passed to the agent at its first start.',
  arguments: {
    path: {
      help: "the project folder; by default the group's, then default_path in config.toml, then the current one",
      optional: true,
    },
  },
  flags: {
    title: { short: 't', value: 'title', help: "the session's name; by default the folder's" },
    group: { short: 'g', value: 'group', help: 'its group, created if need be' },
    cmd: { short: 'c', value: 'command', help: 'a tool, such as claude or shell, or a whole command line' },
    ...taskFlags,
    ...launchFlags,
  },
  quiet: 'the new id',
  examples: [
    'muster add ~/code/api -t api -g backend -c claude',
    'muster add . -c claude --message-file task.md',
    'muster add -t server -c "npm run dev"',
  ],
  async run(input, { call }) {
    const session = await call('session.add', {
      path: folderRef(input.path),
      cwd: input.path === undefined ? currentFolder() : undefined,
      title: input.title,
      group: input.group,
      command: input.cmd,
      ...launchSettings(input),
      ...(await firstTask(input)),
    });
    const message =
      `Added "${session.title}": ${session.tool} in ${shortPath(session.path)}, group ${session.group}.\n` +
      `Start it with: muster session start ${session.id}`;
    return { ...done(message, sessionJson(session)), quiet: session.id };
  },
});
