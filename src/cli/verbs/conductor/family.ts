import { CONDUCTOR_NOTES } from '../../../shared/conductor.ts';
import type { Call } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { callerEnv, folderRef, launchFlags, variablesOf } from '../../inputs.ts';
import { done, shortPath } from '../../output/text.ts';
import { type Context, type Family, type Verb, verb } from '../../verb.ts';
import { conductorJson, conductorStatus, findConductors, listConductors, nameArgument } from './read.ts';

async function callFor(context: Context, name: string): Promise<Call> {
  const [conductor] = await findConductors(context, name);
  return context.callIn(conductor?.session.profile);
}

const setup = verb({
  name: 'setup',
  summary: 'Create a conductor and start it, or change one',
  details: 'Run again, it changes only what is given, and writes only the files that are missing.',
  arguments: { name: nameArgument },
  flags: {
    agent: { value: 'tool', help: 'the agent that it is; by default, default_tool in config.toml' },
    description: { value: 'text', help: 'what it is for' },
    heartbeat: {
      help: 'tell it every 15 minutes what has changed (the default)',
      negated: 'send no heartbeat',
    },
    mayApprove: {
      help: "let it approve other sessions' requests for permission",
      negated: 'leave those to you (the default)',
    },
    model: launchFlags.model,
    account: launchFlags.account,
    env: launchFlags.env,
    envFile: launchFlags.envFile,
    instructionsMd: { value: 'file', help: 'a file to copy to its INSTRUCTIONS.md' },
    policyMd: { value: 'file', help: 'a file to copy to its POLICY.md' },
    start: { help: 'start it (the default)', negated: 'do not start it yet' },
  },
  quiet: "its session's id",
  examples: [
    'muster conductor setup ops --description "Looks after the API"',
    'muster conductor setup ops --agent codex --policy-md ~/policy.md',
  ],
  async run({ instructionsMd, policyMd, env, envFile, ...input }, { call }) {
    const conductor = await call('conductor.setup', {
      ...input,
      env: variablesOf(env),
      envFile: folderRef(envFile),
      instructionsFile: folderRef(instructionsMd),
      policyFile: folderRef(policyMd),
      callerEnv,
    });
    const { name, session, folder, existed } = conductor;
    const lines = [
      `${existed ? 'Updated' : 'Set up'} the conductor "${name}": ${session.tool} in ${shortPath(folder)}.`,
      !existed && 'Tell it what to do in INSTRUCTIONS.md there, and what it may decide alone in POLICY.md.',
      !existed && 'It can prompt your own sessions only if prompts_any_session is set under [conductor].',
      !existed &&
        `Before you leave, see that it is past any start-up question: muster conductor status ${name}`,
    ];
    const fields = { ...conductorJson(conductor), session: session.id, existed };
    return { ...done(lines.filter(Boolean).join('\n'), fields), quiet: session.id };
  },
});

const teardown = verb({
  name: 'teardown',
  summary: 'Stop a conductor, or remove it',
  details: 'Its workers run on. "conductor setup" starts a stopped one again.',
  arguments: { name: { ...nameArgument, optional: true } },
  flags: {
    all: { help: 'every conductor' },
    remove: { help: 'remove its session too, and move its folder aside' },
  },
  examples: ['muster conductor teardown ops', 'muster conductor teardown --all --remove'],
  async run({ name, all = false, remove = false }, context) {
    if ((name === undefined) !== all)
      throw new MusterError('INVALID_INPUT', 'Name one conductor, or pass --all.');
    const conductors = await findConductors(context, name);
    const lines = [];
    for (const one of conductors) {
      const { keptAs } = await context.callIn(one.session.profile)('conductor.teardown', {
        name: one.name,
        remove,
      });
      const kept = keptAs ? ` Its folder is kept as ${shortPath(keptAs)}.` : '';
      lines.push(`${remove ? 'Removed' : 'Stopped'} the conductor "${one.name}".${kept}`);
    }
    return done(lines.join('\n') || 'There are no conductors.', {
      removed: remove,
      teardown: conductors.map((one) => one.name),
    });
  },
});

const granting = (name: string, mayApprove: boolean, summary: string): Verb =>
  verb({
    name,
    summary,
    arguments: { name: nameArgument },
    examples: [`muster conductor ${name} ops`],
    async run(input, context) {
      const conductor = await (
        await callFor(context, input.name)
      )('conductor.grant', { name: input.name, mayApprove });
      const now = mayApprove
        ? "may approve other sessions' requests for permission. Each approval is in its timeline"
        : 'may not approve requests for permission';
      return done(`"${conductor.name}" ${now}.`, conductorJson(conductor));
    },
  });

const heartbeat = verb({
  name: 'heartbeat',
  summary: 'Send a conductor its heartbeat now',
  arguments: { name: nameArgument },
  examples: ['muster conductor heartbeat ops'],
  async run({ name }, context) {
    const { skipped } = await (await callFor(context, name))('conductor.heartbeat', { name });
    const message = skipped ? `Nothing was sent, as ${skipped}.` : `Sent "${name}" what has changed.`;
    return done(message, { sent: !skipped, skipped });
  },
});

const note = verb({
  name: 'note',
  summary: 'As a conductor, write one of your own notes',
  arguments: { file: { help: 'the note', choices: CONDUCTOR_NOTES }, text: { help: 'its new text' } },
  flags: { append: { help: 'add the text to its end' } },
  examples: ["muster conductor note task-log.md --append 'Started the release'"],
  async run({ file, text, append }, { call }) {
    await call('conductor.note', { file, text, append });
    return done(`Wrote ${file}.`, { file });
  },
});

const move = verb({
  name: 'move',
  summary: 'Move a stopped conductor to another profile',
  details:
    'Its folder and conversation go with it. Its workers, goals, watchers and timeline do not, nor does its grant.',
  arguments: { name: nameArgument },
  flags: { toProfile: { value: 'profile', help: 'the profile to move it to' } },
  examples: ['muster conductor move ops --to-profile work'],
  async run({ name, toProfile }, context) {
    if (!toProfile) throw new MusterError('INVALID_INPUT', 'Name the profile with --to-profile.');
    await (
      await callFor(context, name)
    )('conductor.move', { name, profile: toProfile });
    return done(`Moved "${name}". Start it with: muster -p ${toProfile} conductor setup ${name}`, {
      conductor: name,
      to_profile: toProfile,
    });
  },
});

export const conductorFamily: Family = {
  name: 'conductor',
  summary: 'Have an agent look after the others while you are away',
  verbs: [
    setup,
    conductorStatus,
    listConductors,
    granting('grant', true, "Let a conductor approve other sessions' requests for permission"),
    granting('revoke', false, 'Take that right back'),
    heartbeat,
    note,
    move,
    teardown,
  ],
};
