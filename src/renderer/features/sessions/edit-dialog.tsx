import { type ReactNode, useCallback, useState } from 'react';
import { onHost } from '../../../shared/host.ts';
import type { Session } from '../../../shared/session.ts';
import { joinWords, splitWords } from '../../../shared/words.ts';
import { call } from '../../bridge.ts';
import { Checkbox, TextField } from '../../ui/form.tsx';
import { useFields } from '../../ui/use-fields.ts';
import { useLoaded } from '../../ui/use-loaded.ts';
import { FormDialog } from '../forms/form-dialog.tsx';
import { announce } from '../overlays/toast-store.ts';
import { shortPath, useSession } from '../workspace/store.ts';

const fieldsOf = ({
  path,
  command,
  tool,
  model = '',
  extraArgs = [],
  wrapper = '',
  notes = '',
  isSilent,
}: Session) => ({
  path: shortPath(path),
  command: command ?? tool,
  model,
  args: joinWords(extraArgs),
  wrapper,
  notes,
  tellsParent: !isSilent,
});

const AT_NEXT_START = ['path', 'command', 'model', 'args', 'wrapper'] as const;

export function EditSessionDialog({ session }: { session: Session }): ReactNode {
  const { id, title, host, worktree, parentId } = session;
  const before = fieldsOf(session);
  const { draft, bind, tick } = useFields(before);
  const [restarts, setRestarts] = useState(false);
  const isRunning = !!useSession(id)?.terminalId;
  const tools = useLoaded(
    useCallback(() => call('tool.list', { on: host && onHost(host, '') }), [host]),
  ).value;
  const takesModel = !!before.model || tools?.find(({ name }) => name === draft.command.trim())?.takesModel;
  const needsRestart = isRunning && AT_NEXT_START.some((key) => draft[key] !== before[key]);

  /** Only what was edited is sent, as an agent or a script may have changed the rest meanwhile. */
  async function save(): Promise<void> {
    const edited = (key: (typeof AT_NEXT_START)[number] | 'notes'): string | undefined =>
      draft[key] === before[key] ? undefined : draft[key].trim();
    const args = edited('args');
    await call('session.set', {
      session: id,
      path: edited('path'),
      command: edited('command'),
      model: edited('model'),
      extraArgs: args === undefined ? undefined : splitWords(args),
      wrapper: edited('wrapper'),
      notes: edited('notes'),
      silent: draft.tellsParent === before.tellsParent ? undefined : !draft.tellsParent,
    });
    if (!needsRestart) return;
    if (restarts) await call('session.restartAfterTurn', { session: id });
    else announce(`That applies when “${title}” next starts.`);
  }

  const restarting = needsRestart && (
    <Checkbox checked={restarts} onChange={setRestarts}>
      Restart it after its turn
    </Checkbox>
  );
  return (
    <FormDialog title={`Settings of “${title}”`} action="Save" aside={restarting} onSubmit={save}>
      <TextField
        label="Notes"
        kind="lines"
        placeholder="For you. The agent is not told."
        {...bind('notes')}
      />
      <div className="grid auto-cols-fr grid-flow-col gap-3">
        <TextField label="Agent or command" kind="code" {...bind('command')} />
        {takesModel && <TextField label="Model" placeholder="The agent’s default" {...bind('model')} />}
      </div>
      <TextField label="Arguments" kind="code" placeholder="None" {...bind('args')} />
      <TextField
        label="Wrapper"
        kind="code"
        placeholder="None"
        hint="A command line to run it in, such as: nice {command}"
        {...bind('wrapper')}
      />
      {!host && !worktree && <TextField label="Folder" {...bind('path')} />}
      {parentId && (
        <Checkbox {...tick('tellsParent')}>Tell its parent when it is done, fails or needs input</Checkbox>
      )}
    </FormDialog>
  );
}
