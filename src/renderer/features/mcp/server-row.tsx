import { Check, CircleAlert, Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import {
  type CatalogueServer,
  type PooledProcess,
  type ServerReport,
  targetOf,
} from '../../../shared/mcp.ts';
import { count } from '../../../shared/numbers.ts';
import { call } from '../../bridge.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Switch } from '../../ui/switch.tsx';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';

type Trial = { report: ServerReport } | { error: string } | 'running';

function TrialResult({ trial, name }: { trial: Exclude<Trial, 'running'>; name: string }): ReactNode {
  if ('error' in trial) {
    return (
      <p role="alert" className="mt-2 flex gap-2 text-sm whitespace-pre-wrap wrap-anywhere select-text">
        <CircleAlert className="mt-px text-failed" />
        {trial.error}
      </p>
    );
  }
  const { tools } = trial.report;
  return (
    <div className="mt-2 text-sm">
      <p role="status" className="flex items-center gap-2">
        <Check className="text-working" />
        Works, with {count(tools.length, 'tool')}
      </p>
      {tools.length > 0 && (
        <ul
          aria-label={`Tools of ${name}`}
          tabIndex={0}
          className="mt-1.5 ml-5.5 max-h-44 space-y-1 overflow-y-auto select-text"
        >
          {tools.map((tool, index) => (
            <li key={index} title={tool.description} className="truncate text-muted">
              <span className="mr-2 font-mono text-ink">{tool.name}</span>
              {tool.description}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function describePooled({ state, sessions, error }: PooledProcess): string {
  return state === 'failed'
    ? `The shared process failed: ${error}`
    : `One process for ${count(sessions, 'session')}`;
}

export function ServerRow({
  server,
  pooled,
}: {
  server: CatalogueServer;
  pooled?: PooledProcess;
}): ReactNode {
  const { name } = server;
  const [trial, setTrial] = useState<Trial>();

  async function test(): Promise<void> {
    if (trial === 'running') return;
    setTrial('running');
    setTrial(
      await call('mcp.test', { name }).then(
        (report) => ({ report }),
        (error) => ({ error: messageOf(error) }),
      ),
    );
  }

  const remove = (): void =>
    openOverlay({
      kind: 'confirm',
      title: `Remove “${name}”?`,
      text: 'It is deleted from config.toml with its secrets, and detached from every session, project and agent.',
      action: 'Remove',
      onConfirm: () => attempt(call('mcp.remove', { name })),
    });

  return (
    <div role="group" aria-label={name} className="px-3.5 py-2.5">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-40 flex-1">
          <p className="truncate text-muted">
            <span className="mr-2 font-medium text-ink">{name}</span>
            <span className="text-sm">{server.description}</span>
          </p>
          <p
            title={targetOf(server)}
            className="truncate font-mono text-xs/4.5 text-muted [font-variant-ligatures:none]"
          >
            {targetOf(server)}
          </p>
        </div>
        <div className="flex items-center gap-1">
          {server.transport === 'stdio' && (
            <label
              title="One process for all sessions, which share its state"
              className="mr-3 flex items-center gap-2 text-sm text-muted"
            >
              Pool
              <Switch
                checked={server.isPooled}
                onChange={(on) => attempt(call('mcp.setPooled', { name, pooled: on }))}
              />
            </label>
          )}
          <Button aria-busy={trial === 'running'} className="mr-1 h-6 w-16" onClick={() => void test()}>
            {trial === 'running' ? 'Testing…' : 'Test'}
          </Button>
          <IconButton
            icon={Pencil}
            label={`Edit ${name}`}
            onClick={() => openOverlay({ kind: 'mcp-server', server })}
          />
          <IconButton icon={Trash2} label={`Remove ${name}`} onClick={remove} />
        </div>
      </div>
      {server.hasSecretArgument && (
        <p className="mt-1 text-sm text-blocked-ink">
          An argument looks like a secret, and any program can read it. Use a variable, if the server takes
          one.
        </p>
      )}
      {pooled && <p className="mt-1 text-sm wrap-anywhere text-muted">{describePooled(pooled)}</p>}
      {trial && trial !== 'running' && <TrialResult trial={trial} name={name} />}
    </div>
  );
}
