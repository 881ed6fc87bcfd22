import type { ReactNode } from 'react';
import { HIDDEN } from '../../../shared/config.ts';
import { call } from '../../bridge.ts';
import { SelectField, TextField } from '../../ui/form.tsx';
import { useFields } from '../../ui/use-fields.ts';
import { FormDialog } from '../forms/form-dialog.tsx';
import type { OverlayProps } from '../overlays/store.ts';
import { formOf, inputOf, type ServerForm } from './server-form.ts';

const TRANSPORTS: [ServerForm['transport'], string][] = [
  ['stdio', 'A command (stdio)'],
  ['http', 'An address (HTTP)'],
  ['sse', 'An address (SSE)'],
];

export function ServerDialog({ server }: OverlayProps<'mcp-server'>): ReactNode {
  const { draft, bind } = useFields(() => formOf(server));
  return (
    <FormDialog
      title={server ? `Edit “${server.name}”` : 'Add an MCP server'}
      action={server ? 'Save' : 'Add'}
      className="w-130"
      onSubmit={() => call('mcp.save', inputOf(draft, server))}
    >
      <div className="grid grid-cols-2 gap-3">
        <TextField label="Name" placeholder="github" disabled={!!server} {...bind('name')} />
        <SelectField label="Reached by" options={TRANSPORTS} {...bind('transport')} />
      </div>
      {draft.transport === 'stdio' ? (
        <>
          <TextField
            label="Command"
            kind="code"
            placeholder="npx -y @modelcontextprotocol/server-memory"
            {...bind('command')}
          />
          <TextField
            label="Arguments"
            kind="code-lines"
            placeholder="Optional. One on each line"
            {...bind('args')}
          />
          <TextField
            label="Variables"
            kind="code-lines"
            placeholder="API_KEY=${MY_API_KEY}"
            {...bind('env')}
          />
        </>
      ) : (
        <>
          <TextField label="Address" kind="code" placeholder="https://example.com/mcp" {...bind('url')} />
          <TextField
            label="Headers"
            kind="code-lines"
            placeholder="Authorization: Bearer ${MY_TOKEN}"
            {...bind('headers')}
          />
        </>
      )}
      <TextField label="Description" placeholder="Optional" {...bind('description')} />
      <p className="text-sm/4.5 text-muted">
        {'${NAME} takes a value from your shell. Secrets are never written into a project.'}
        {JSON.stringify(draft).includes(HIDDEN) && ` Leave ${HIDDEN} as it is to keep that value.`}
      </p>
    </FormDialog>
  );
}
