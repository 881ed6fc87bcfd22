import { type KeyboardEvent, type ReactNode, useRef } from 'react';
import { DEFAULT_GROUP } from '../../../shared/group.ts';
import { isMac } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { Checkbox, Field, FormError, LABEL, Select } from '../../ui/form.tsx';
import { AccountField } from '../accounts/account-field.tsx';
import { machineOf } from '../hosts/store.ts';
import { McpField } from '../mcp/mcp-field.tsx';
import { closeOverlay, type OverlayProps } from '../overlays/store.ts';
import { PromptMenu } from '../saved/prompt-menu.tsx';
import { groupTrail } from '../sidebar/rows.ts';
import { useWorkspace } from '../workspace/store.ts';
import { AgentPicker, OWN_COMMAND } from './agent-picker.tsx';
import { FolderField, usualFolder } from './folder-field.tsx';
import { PresetMenu } from './preset-menu.tsx';
import { useDraft } from './use-draft.ts';
import { WorktreeFields } from './worktree-fields.tsx';

export function NewSessionDialog(near: OverlayProps<'new-session'>): ReactNode {
  const {
    draft,
    host,
    tools,
    tool,
    takesTask,
    worktree,
    error,
    busy,
    consentDialog,
    change,
    applyPreset,
    submit,
    discard,
  } = useDraft(near);
  const taskField = useRef<HTMLTextAreaElement>(null);
  const groups = useWorkspace((state) => state.groups);
  const hosts = useWorkspace((state) => state.hosts) ?? [];
  const paths = new Set([DEFAULT_GROUP, ...groups.map(({ path }) => path), draft.group]);

  function submitFromAnywhere(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    void submit();
  }

  if (consentDialog) return consentDialog;
  const count = worktree?.plan?.branches.length ?? 1;
  return (
    <Dialog title="New session" className="w-140" onClose={closeOverlay}>
      <form
        className="flex min-h-0 flex-col"
        onKeyDown={submitFromAnywhere}
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        <div className="flex flex-col gap-4 overflow-y-auto px-5 pb-5">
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
              <Field label="Machine">
                {(id) => (
                  <Select
                    id={id}
                    value={host ?? ''}
                    options={[['', 'This one'], ...hosts.map(({ name }): [string, string] => [name, name])]}
                    onChange={(name) => change({ path: usualFolder(name || undefined) })}
                  />
                )}
              </Field>
            )}
            <Field label="Folder">
              {(id) => (
                <FolderField id={id} value={draft.path} host={host} onChange={(path) => change({ path })} />
              )}
            </Field>
          </div>
          <div className="grid auto-cols-fr grid-flow-col gap-3 has-[>:nth-child(4)]:grid-flow-row has-[>:nth-child(4)]:grid-cols-2">
            <Field label="Title">
              {(id) => (
                <input
                  id={id}
                  value={draft.title}
                  maxLength={200}
                  placeholder={worktree?.plan ? 'The branch’s name' : 'The folder’s name'}
                  spellCheck={false}
                  className="field"
                  onChange={(event) => change({ title: event.target.value })}
                />
              )}
            </Field>
            <Field label="Group">
              {(id) => (
                <Select
                  id={id}
                  value={draft.group}
                  options={[...paths]
                    .filter((path) => machineOf(path) === host)
                    .map((path) => [path, groupTrail(path)])}
                  onChange={(group) => change({ group })}
                />
              )}
            </Field>
            {!host && (
              <AccountField
                tool={draft.agent}
                value={draft.account}
                onChange={(account) => change({ account })}
              />
            )}
            {tool?.takesModel && (
              <Field label="Model">
                {(id) => (
                  <input
                    id={id}
                    value={draft.model}
                    maxLength={200}
                    placeholder="The agent’s default"
                    spellCheck={false}
                    className="field"
                    onChange={(event) => change({ model: event.target.value })}
                  />
                )}
              </Field>
            )}
          </div>
          {draft.args !== undefined && (
            <Field label="Arguments">
              {(id) => (
                <input
                  id={id}
                  value={draft.args}
                  spellCheck={false}
                  className="field font-mono text-sm/5"
                  onChange={(event) => change({ args: event.target.value })}
                />
              )}
            </Field>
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
        </div>
        <FormError message={error} />
        <DialogFooter>
          <span className="mr-auto text-xs text-faint">
            {isMac ? '⌘↩' : 'Ctrl+Enter'} starts it from any field
          </span>
          <Button onClick={discard}>Cancel</Button>
          <Button type="submit" variant="primary" aria-busy={busy} className="w-28 aria-busy:opacity-60">
            {busy ? 'Starting…' : count > 1 ? `Start ${count} agents` : 'Start session'}
          </Button>
        </DialogFooter>
      </form>
      <PresetMenu draft={draft} onPick={applyPreset} />
    </Dialog>
  );
}
