import { type ReactNode, useRef } from 'react';
import { DEFAULT_GROUP } from '../../../shared/group.ts';
import { Checkbox, Field, LABEL, optionsOf, SelectField, TextField } from '../../ui/form.tsx';
import { AccountField } from '../accounts/account-field.tsx';
import { KeyHint } from '../commands/key-cap.tsx';
import { FormFrame } from '../forms/form-dialog.tsx';
import { machineOf } from '../hosts/store.ts';
import { McpField } from '../mcp/mcp-field.tsx';
import type { OverlayProps } from '../overlays/store.ts';
import { PromptMenu } from '../saved/prompt-menu.tsx';
import { groupTrail } from '../sidebar/rows.ts';
import { useWorkspace } from '../workspace/store.ts';
import { AgentPicker, OWN_COMMAND } from './agent-picker.tsx';
import { FolderField, usualFolder } from './folder-field.tsx';
import { PresetMenu } from './preset-menu.tsx';
import { useDraft } from './use-draft.ts';
import { WorktreeFields } from './worktree-fields.tsx';

export function NewSessionDialog(near: OverlayProps<'new-session'>): ReactNode {
  const { draft, host, tools, tool, takesTask, worktree, request, change, applyPreset, submit, discard } =
    useDraft(near);
  const taskField = useRef<HTMLTextAreaElement>(null);
  const groups = useWorkspace((state) => state.groups);
  const hosts = useWorkspace((state) => state.hosts) ?? [];
  const paths = new Set([DEFAULT_GROUP, ...groups.map(({ path }) => path), draft.group]);

  const count = worktree?.plan?.branches.length ?? 1;
  return (
    <FormFrame
      title="New session"
      action={count > 1 ? `Start ${count} agents` : 'Start session'}
      busyAction="Starting…"
      className="w-140"
      aside={<KeyHint keys="Mod+Enter">Start from any field</KeyHint>}
      corner={<PresetMenu draft={draft} onPick={applyPreset} />}
      request={request}
      onSubmit={() => void submit()}
      onCancel={discard}
    >
      <div>
        <div className="flex items-baseline justify-between">
          <span className={LABEL}>Agent</span>
          <span className="text-xs text-faint tabular-nums">
            {tool?.version && `${tool.label} ${tool.version}`}
          </span>
        </div>
        {tools ? (
          <AgentPicker
            tools={tools}
            value={draft.agent}
            onChange={(agent) => change({ agent, model: '', account: '', args: undefined })}
          />
        ) : (
          <p className="py-1.5 text-faint">Looking for installed agents…</p>
        )}
        {tool && !tool.executable && (
          <p className="mt-2 rounded-md bg-blocked/10 px-2.5 py-2 text-sm wrap-anywhere select-text">
            {tool.label} is not installed.{' '}
            {tool.installHint ? (
              <>
                Install it with: <code className="mt-1 block select-all">{tool.installHint}</code>
              </>
            ) : (
              'Check its command in Settings.'
            )}
          </p>
        )}
        {draft.agent === OWN_COMMAND && (
          <input
            aria-label="Command line"
            value={draft.command}
            placeholder="npm run dev"
            spellCheck={false}
            className="field mt-2 font-mono text-sm/5"
            onChange={(event) => change({ command: event.target.value })}
          />
        )}
      </div>
      <div className={hosts.length > 0 ? 'grid grid-cols-[9rem_minmax(0,1fr)] gap-3' : undefined}>
        {hosts.length > 0 && (
          <SelectField
            label="Machine"
            value={host ?? ''}
            options={[['', 'This one'], ...optionsOf(hosts.map(({ name }) => name))]}
            onChange={(name) => change({ path: usualFolder(name || undefined) })}
          />
        )}
        <Field label="Folder">
          {(id) => (
            <FolderField id={id} value={draft.path} host={host} onChange={(path) => change({ path })} />
          )}
        </Field>
      </div>
      <div className="grid auto-cols-fr grid-flow-col gap-3 has-[>:nth-child(4)]:grid-flow-row has-[>:nth-child(4)]:grid-cols-2">
        <TextField
          label="Title"
          value={draft.title}
          maxLength={200}
          placeholder={worktree?.plan ? 'The branch’s name' : 'The folder’s name'}
          onChange={(title) => change({ title })}
        />
        <SelectField
          label="Group"
          value={draft.group}
          options={[...paths]
            .filter((path) => machineOf(path) === host)
            .map((path) => [path, groupTrail(path)])}
          onChange={(group) => change({ group })}
        />
        {!host && (
          <AccountField
            tool={draft.agent}
            value={draft.account}
            onChange={(account) => change({ account })}
          />
        )}
        {tool?.takesModel && (
          <TextField
            label="Model"
            value={draft.model}
            maxLength={200}
            placeholder="The agent’s default"
            onChange={(model) => change({ model })}
          />
        )}
      </div>
      {draft.args !== undefined && (
        <TextField label="Arguments" kind="code" value={draft.args} onChange={(args) => change({ args })} />
      )}
      {takesTask && (
        <Field label="Task">
          {(id) => (
            <>
              <textarea
                ref={taskField}
                id={id}
                value={draft.task}
                placeholder="Optional. What should the agent do first?"
                className="field block field-sizing-content max-h-48 min-h-18 resize-none"
                onChange={(event) => change({ task: event.target.value })}
              />
              <Checkbox
                className="mt-2"
                checked={draft.assertDone}
                onChange={(assertDone) => change({ assertDone })}
              >
                Ask for the DONE line, to be notified with a summary
              </Checkbox>
              <div className="absolute -top-1 right-0">
                <PromptMenu field={taskField} text={draft.task} />
              </div>
            </>
          )}
        </Field>
      )}
      {worktree && <WorktreeFields {...worktree} draft={draft} change={change} />}
      {takesTask && !host && <McpField value={draft.mcps} onChange={(mcps) => change({ mcps })} />}
    </FormFrame>
  );
}
