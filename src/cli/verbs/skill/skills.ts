import type { Call } from '../../../shared/contract.ts';
import type { ProjectSkill } from '../../../shared/skills.ts';
import { folderRef, ownSessionArgument, ownSessionRef, sessionArgument, sessionRef } from '../../inputs.ts';
import { table } from '../../output/table.ts';
import { done, plainLines, shortPath } from '../../output/text.ts';
import { type Family, type Report, verb } from '../../verb.ts';
import { skillSource } from './sources.ts';

const name = { help: "the skill's name, or SOURCE/NAME", names: 'skill' } as const;
const source = { value: 'source', help: 'look in this source only' } as const;
const restart = { help: 'restart the session once its turn is over, with the conversation kept' } as const;

const OUTCOMES = {
  restarted: 'The session was restarted, with its conversation.',
  'after-turn': 'The session restarts, with its conversation, once its turn has ended.',
  'not-running': 'It applies when the session starts.',
};

async function apply(call: Call, input: { session: string; restart?: boolean }): Promise<string> {
  if (!input.restart) return 'A running agent may need a restart to see that; --restart does it.';
  return OUTCOMES[await call('session.restartAfterTurn', { session: sessionRef(input.session) })];
}

function listing(skills: ProjectSkill[], whenEmpty: string): Report {
  const rows = skills.map((skill) => [
    skill.name,
    skill.source ?? "(the project's)",
    skill.problem ?? skill.description,
  ]);
  return {
    json: () => skills,
    text: () =>
      rows.length > 0
        ? table(rows, { header: ['NAME', 'SOURCE', 'DESCRIPTION'], shrinkable: [2] })
        : whenEmpty,
    quiet: skills.map((skill) => skill.name).join('\n'),
  };
}

const list = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the skills that can be attached',
  flags: { source },
  quiet: 'their names',
  examples: ['muster skill list --source pool'],
  run: async (input, { call }) =>
    listing(
      await call('skill.list', { source: input.source }),
      'No skills. Add one with "muster skill add PATH", or a folder of them with "muster skill source add NAME PATH".',
    ),
});

const show = verb({
  name: 'show',
  summary: "Print a skill's instructions",
  arguments: { name },
  flags: { source },
  examples: ['muster skill show release-notes'],
  async run(input, { call }) {
    const skill = await call('skill.show', { name: input.name, source: input.source });
    const heading = `${skill.name} (${shortPath(skill.path)})\n${skill.problem ?? skill.description}`;
    return { json: () => skill, text: () => plainLines(`${heading}\n\n${skill.text}`) };
  },
});

const add = verb({
  name: 'add',
  summary: 'Copy a skill into the pool',
  arguments: { path: { help: 'a folder with a SKILL.md' } },
  examples: ['muster skill add ~/Downloads/release-notes'],
  async run({ path }, { call }) {
    const skill = await call('skill.add', { path: folderRef(path) ?? path });
    return done(
      `Copied "${skill.name}" to ${shortPath(skill.path)}.${skill.problem ? `\n${skill.problem}` : ''}`,
      skill,
    );
  },
});

const attached = verb({
  name: 'attached',
  summary: "List the skills in a session's folder",
  arguments: { session: ownSessionArgument },
  quiet: 'their names',
  examples: ['muster skill attached api'],
  run: async ({ session }, { call }) =>
    listing(
      await call('skill.attached', { session: ownSessionRef(session) }),
      'No skills. Attach one with "muster skill attach SESSION NAME".',
    ),
});

const attach = verb({
  name: 'attach',
  summary: "Link a skill into a session's folder",
  arguments: { session: sessionArgument, name },
  flags: { source, restart },
  examples: ['muster skill attach api release-notes --restart'],
  async run(input, { call }) {
    const skill = await call('skill.attach', { ...input, session: sessionRef(input.session) });
    const next = [skill.problem, await apply(call, input)].filter(Boolean).join('\n');
    return done(`Attached "${skill.name}" as ${shortPath(skill.path)}.\n${next}`, skill);
  },
});

const detach = verb({
  name: 'detach',
  summary: 'Take away the link that attach made',
  arguments: { session: sessionArgument, name },
  flags: { source, restart },
  examples: ['muster skill detach api release-notes'],
  async run(input, { call }) {
    await call('skill.detach', { ...input, session: sessionRef(input.session) });
    return done(`Detached "${input.name}".\n${await apply(call, input)}`, { name: input.name });
  },
});

export const skill: Family = {
  name: 'skill',
  summary: "Attach skills to sessions' folders",
  verbs: [list, show, add, attached, attach, detach, skillSource],
};
