import { MusterError } from '../../../shared/errors.ts';
import { count } from '../../../shared/numbers.ts';
import { SHARE_FORMATS, type ShareFormat } from '../../../shared/sharing.ts';
import { callerEnv, currentFolder, folderRef, ownSessionArgument, ownSessionRef } from '../../inputs.ts';
import { maskingSummary } from '../../output/masked.ts';
import { sessionJson } from '../../output/session-json.ts';
import { done, plainLines, shortPath } from '../../output/text.ts';
import { verb } from '../../verb.ts';

export const exportSession = verb({
  name: 'export',
  summary: 'Write a conversation to a file for someone else, with secrets masked',
  details:
    "A share file is in agent-deck's format, holds a Claude Code conversation, and can be imported and resumed. " +
    'Markdown is for reading, and works for every agent.',
  arguments: { session: ownSessionArgument },
  flags: {
    output: {
      short: 'o',
      value: 'path',
      help: 'a file or folder, or - for stdout; by default ~/session-shares',
    },
    format: {
      value: 'format',
      choices: SHARE_FORMATS,
      help: 'json or markdown; by default json, where the agent has it and the file does not end in .md',
    },
    includeThinking: { help: "keep the model's reasoning" },
    sanitize: {
      help: 'mask secrets and home paths, and leave out images (the default)',
      negated: 'keep them',
    },
    force: { help: 'replace the file if it exists' },
  },
  quiet: "the file's path",
  examples: ['muster session export api', 'muster session export api -o review.md'],
  async run(input, { call, tell, json }) {
    if (input.output === '') throw new MusterError('INVALID_INPUT', '--output needs a path.');
    const isFolder = input.output?.endsWith('/');
    const {
      text,
      name: _,
      ...result
    } = await call('share.export', {
      session: ownSessionRef(input.session),
      format: input.format as ShareFormat | undefined,
      output:
        input.output === '-' ? null : isFolder ? `${folderRef(input.output)}/` : folderRef(input.output),
      overwrite: input.force,
      includeThinking: input.includeThinking,
      mask: input.sanitize,
      callerEnv,
    });
    if (text === undefined) {
      const message = `Exported ${count(result.prompts, 'prompt')} to ${shortPath(result.path ?? '')}.`;
      return { ...done(`${message}\n${maskingSummary(result)}`, result), quiet: result.path };
    }
    if (!json) for (const line of maskingSummary(result).split('\n')) tell(line);
    const shown = (process.stdout.isTTY ? plainLines(text) : text).trimEnd();
    return { json: () => ({ success: true, ...result, content: text }), text: () => shown, quiet: shown };
  },
});

export const importSession = verb({
  name: 'import',
  summary: 'Add a session that resumes the conversation in a share file',
  details:
    'Only the messages are taken from the file. How the agent runs, and what it may do, comes from your own settings. ' +
    'No conversation is replaced: if its id is in use, it gets a new one.',
  arguments: { file: { help: 'a share file from Muster or agent-deck' } },
  flags: {
    project: { value: 'folder', help: 'the project folder; by default the current one' },
    title: { short: 't', value: 'title', help: "the session's name; by default the file's" },
    group: { short: 'g', value: 'group', help: 'its group, created if need be' },
    start: { help: 'start it (the default)', negated: 'only add it' },
  },
  quiet: 'the new id',
  examples: ['muster session import ~/Downloads/session-2026-10-02-api.json --project ~/code/api'],
  async run({ file, project, title, group, start }, { call }) {
    const { session, share } = await call('share.import', {
      file: folderRef(file) ?? '',
      path: folderRef(project) ?? currentFolder(),
      title,
      group,
      start,
      callerEnv,
    });
    const from = share.exportedBy && ` from ${share.exportedBy}`;
    const next =
      start === false ? `Start it with: muster session start` : 'Show it with: muster session attach';
    const message = `Added "${session.title}" in ${shortPath(session.path)}, with ${count(share.prompts, 'prompt')}${from}.\n${next} ${session.id}`;
    return { ...done(message, sessionJson(session)), quiet: session.id };
  },
});
