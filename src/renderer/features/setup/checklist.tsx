import { Check, CircleCheck, CircleDashed, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SetupItem } from '../../../shared/contract/setup.ts';
import { call, desktop } from '../../bridge.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { announce, attempt } from '../overlays/toast-store.ts';
import { shortPath } from '../workspace/store.ts';
import { useChecklist } from './use-checklist.ts';

function InstallLine({ label, line }: { label: string; line: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  return (
    <>
      <code title={line} className="truncate text-xs text-muted select-all">
        {line}
      </code>
      <IconButton
        icon={isCopied ? Check : Copy}
        label={isCopied ? 'Copied' : `Copy the command that installs ${label}`}
        className="-mr-1.5"
        onClick={() => attempt(desktop('writeClipboard', { text: line }).then(() => setCopied(true)))}
        onBlur={() => setCopied(false)}
      />
    </>
  );
}

function LinkButton({ onDone }: { onDone(): Promise<void> }): ReactNode {
  const [busy, setBusy] = useState(false);
  async function link(): Promise<void> {
    setBusy(true);
    const { link: path, edited } = await call('setup.linkCommand', {});
    await onDone();
    const addition = edited ? `, and added its folder to the PATH in ${shortPath(edited)}` : '';
    announce(`Linked ${shortPath(path)}${addition}. A new terminal finds it.`);
  }
  return (
    <Button
      aria-busy={busy}
      className="-mr-1.5 h-6! px-2!"
      onClick={() => busy || attempt(link().finally(() => setBusy(false)))}
    >
      Add to PATH
    </Button>
  );
}

function Row({ item, children }: { item: SetupItem; children: ReactNode }): ReactNode {
  const { kind, label, isReady, detail, install } = item;
  const Icon = isReady ? CircleCheck : CircleDashed;
  return (
    <li aria-label={label} data-ready={isReady} className="flex h-8.5 items-center gap-2.5 px-3">
      <Icon
        role="img"
        aria-label={isReady ? 'Ready' : 'Missing'}
        className={isReady ? 'text-working' : 'text-faint'}
      />
      <span className="shrink-0 font-medium">{kind === 'command' ? `The ${label} command` : label}</span>
      <span title={detail} className="min-w-0 flex-1 truncate text-sm text-faint">
        {shortPath(detail)}
      </span>
      {install && <InstallLine label={label} line={install} />}
      {children}
    </li>
  );
}

/** What is installed, as it changes. `Welcome` keeps room for it, so that nothing moves when it arrives. */
export function Checklist(): ReactNode {
  const { items, error, look } = useChecklist();
  if (!items) {
    return (
      <p role="status" className="m-auto p-5 text-center wrap-anywhere text-faint">
        {error ? `${error} Muster keeps trying.` : 'Looking for what is installed…'}
      </p>
    );
  }
  const agents = items.filter(({ kind, isReady }) => kind === 'agent' && isReady).length;
  return (
    <>
      <ul aria-label="Setup checklist" className="divide-y">
        {items.map((item) => (
          <Row key={item.label} item={item}>
            {item.kind === 'command' && !item.isReady && <LinkButton onDone={() => look(true)} />}
          </Row>
        ))}
      </ul>
      <p role="status" className="flex min-h-8.5 items-center border-t px-3 text-sm text-muted">
        {agents > 0
          ? `${agents} ${agents === 1 ? 'agent is' : 'agents are'} ready. One is all that you need.`
          : 'Run one agent’s command in a terminal. It is ticked here once it is installed.'}
      </p>
    </>
  );
}
