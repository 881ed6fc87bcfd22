import { clsx } from 'clsx';
import { Server, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isTable } from '../../../shared/config.ts';
import { messageOf, toErrorData } from '../../../shared/errors.ts';
import type { Host } from '../../../shared/host.ts';
import { call } from '../../bridge.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { useFields } from '../../ui/use-fields.ts';
import { openOverlay } from '../overlays/store.ts';
import { announce, attempt } from '../overlays/toast-store.ts';
import { useConfig } from '../settings/config-store.ts';
import { AddInput, AddRow, SettingGroup } from '../settings/layout.tsx';
import { useWorkspace } from '../workspace/store.ts';
import { STATE_LABELS } from './store.ts';

function HostRow({ host: { name, state, cause } }: { host: Host }): ReactNode {
  const remotes = useConfig()?.written.remotes;
  const entry = isTable(remotes) ? remotes[name] : undefined;
  const [isCopying, setCopying] = useState(false);

  async function update(): Promise<void> {
    setCopying(true);
    await call('remote.update', { name }).finally(() => setCopying(false));
    announce(`${name} has this version of Muster.`);
  }
  const remove = (): void =>
    openOverlay({
      kind: 'confirm',
      title: 'Remove this host?',
      text: `“${name}” leaves the sidebar. Nothing changes on it, and its agents work on.`,
      action: 'Remove host',
      onConfirm: () => attempt(call('remote.remove', { name })),
    });

  return (
    <div role="group" aria-label={name} className="px-3.5 py-2.5">
      <div className="flex items-center gap-2">
        <Server className="text-faint" />
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium">{name}</p>
          <p className="truncate text-sm text-muted">
            <span className={clsx(state === 'failed' && 'text-failed')}>{STATE_LABELS[state]}</span>
            {isTable(entry) && ` · ${String(entry.host)}`}
          </p>
        </div>
        {state === 'failed' && (
          <Button onClick={() => attempt(call('remote.retry', { name }))}>Try again</Button>
        )}
        <Button aria-busy={isCopying} onClick={() => isCopying || attempt(update())}>
          {isCopying ? 'Copying…' : 'Update Muster'}
        </Button>
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={remove} />
      </div>
      {cause && <p className="mt-1 text-sm wrap-anywhere text-muted select-text">{cause}</p>}
    </div>
  );
}

function AddHost(): ReactNode {
  const { draft, bind, change } = useFields({ name: '', host: '' });
  const [doing, setDoing] = useState<string>();
  const [error, setError] = useState<string>();

  async function add(copy: boolean): Promise<void> {
    setDoing(copy ? 'Copying…' : 'Checking…');
    setError(undefined);
    try {
      const added = await call('remote.add', { name: draft.name.trim(), host: draft.host.trim(), copy });
      change({ name: '', host: '' });
      announce([`Added ${added.name}.`, ...added.warnings].join(' '));
    } catch (failure) {
      const text = messageOf(failure);
      if (copy || toErrorData(failure).code !== 'NEEDS_CONSENT') setError(text);
      else {
        const onConfirm = (): void => void add(true);
        openOverlay({
          kind: 'confirm',
          title: 'Copy Muster there?',
          text,
          action: 'Copy and add',
          variant: 'primary',
          onConfirm,
        });
      }
    }
    setDoing(undefined);
  }

  return (
    <AddRow action={doing ?? 'Add host'} isBusy={!!doing} error={error} onAdd={() => void add(false)}>
      <AddInput required label="Name of the host" placeholder="Name" className="flex-2" {...bind('name')} />
      <AddInput
        required
        label="SSH destination"
        placeholder="user@host or ssh alias"
        className="flex-3"
        {...bind('host')}
      />
    </AddRow>
  );
}

export function HostsSection(): ReactNode {
  const hosts = useWorkspace((state) => state.hosts);
  return (
    <SettingGroup help="Machines whose sessions appear in the sidebar. Muster reaches them with your own ssh and its keys, and their agents work on while this one sleeps. A host needs Node and tmux.">
      {hosts?.map((host) => (
        <HostRow key={host.name} host={host} />
      ))}
      <AddHost />
    </SettingGroup>
  );
}
