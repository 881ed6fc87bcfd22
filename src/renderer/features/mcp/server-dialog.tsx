import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import { HIDDEN } from '../../../shared/config.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { Field, FormError, Select } from '../../ui/form.tsx';
import { closeOverlay, type OverlayProps } from '../overlays/store.ts';
import { useRequest } from '../worktrees/use-request.tsx';
import { formOf, inputOf, type ServerForm } from './server-form.ts';

const TRANSPORTS: [ServerForm['transport'], string][] = [
  ['stdio', 'A command (stdio)'],
  ['http', 'An address (HTTP)'],
  ['sse', 'An address (SSE)'],
];

export function ServerDialog({ server }: OverlayProps<'mcp-server'>): ReactNode {
  const [form, setForm] = useState(() => formOf(server));
  const { busy, error, setError, run } = useRequest();

  function change(fields: Partial<ServerForm>): void {
    setForm({ ...form, ...fields });
    setError(undefined);
  }

  function field(key: keyof ServerForm, label: string, placeholder: string): ReactNode {
    const hasLines = key === 'args' || key === 'env' || key === 'headers';
    const Control = hasLines ? 'textarea' : 'input';
    return (
      <Field key={key} label={label}>
        {(id) => (
          <Control
            id={id}
            value={form[key]}
            placeholder={placeholder}
            disabled={key === 'name' && !!server}
            spellCheck={false}
            className={clsx(
              'field disabled:text-muted',
              key !== 'name' && key !== 'description' && 'font-mono text-sm/5 [font-variant-ligatures:none]',
              hasLines && 'block field-sizing-content max-h-32 min-h-13 resize-none',
            )}
            onChange={(event) => change({ [key]: event.target.value })}
          />
        )}
      </Field>
    );
  }

  return (
    <Dialog
      title={server ? `Edit “${server.name}”` : 'Add an MCP server'}
      className="w-130"
      onClose={closeOverlay}
    >
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          void run(async () => {
            await call('mcp.save', inputOf(form, server));
            closeOverlay();
          });
        }}
      >
        <div className="flex flex-col gap-4 overflow-y-auto px-5 pb-5">
          <div className="grid grid-cols-2 gap-3">
            {field('name', 'Name', 'github')}
            <Field label="Reached by">
              {(id) => (
                <Select
                  id={id}
                  value={form.transport}
                  options={TRANSPORTS}
                  onChange={(transport) => change({ transport: transport as ServerForm['transport'] })}
                />
              )}
            </Field>
          </div>
          {form.transport === 'stdio'
            ? [
                field('command', 'Command', 'npx -y @modelcontextprotocol/server-memory'),
                field('args', 'Arguments', 'Optional. One on each line'),
                field('env', 'Variables', 'API_KEY=${MY_API_KEY}'),
              ]
            : [
                field('url', 'Address', 'https://example.com/mcp'),
                field('headers', 'Headers', 'Authorization: Bearer ${MY_TOKEN}'),
              ]}
          {field('description', 'Description', 'Optional')}
          <p className="text-sm/4.5 text-muted">
            {'${NAME} takes a value from your shell. Secrets are never written into a project.'}
            {JSON.stringify(form).includes(HIDDEN) && ` Leave ${HIDDEN} as it is to keep that value.`}
          </p>
        </div>
        <FormError message={error} />
        <DialogFooter>
          <Button onClick={closeOverlay}>Cancel</Button>
          <Button type="submit" variant="primary" aria-busy={busy} className="w-20 aria-busy:opacity-60">
            {server ? 'Save' : 'Add'}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
