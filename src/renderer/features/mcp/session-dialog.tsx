import { type ReactNode, useEffect, useId, useState } from 'react';
import {
  type Attachment,
  type CatalogueServer,
  type McpScope,
  type SessionServers,
  targetOf,
} from '../../../shared/mcp.ts';
import { isMidTurn } from '../../../shared/worktree.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { FormError, SelectField, Warning } from '../../ui/form.tsx';
import { Switch } from '../../ui/switch.tsx';
import { messageOf } from '../../../shared/errors.ts';
import { closeOverlay, type OverlayProps } from '../overlays/store.ts';
import { shortPath, useSession } from '../workspace/store.ts';
import { openCatalogue } from './commands.ts';
import { useCatalogue } from './use-catalogue.ts';

const SCOPE_NAMES: Record<Attachment['scope'], string> = {
  local: 'Project',
  session: 'This session',
  global: 'Everywhere',
  config: 'From config.toml',
};

interface RowProps {
  server: CatalogueServer;
  scopes: Attachment['scope'][];
  onChange(isAttached: boolean): void;
}

function ServerRow({ server, scopes, onChange }: RowProps): ReactNode {
  const id = useId();
  return (
    <li className="flex items-center gap-3 border-t px-5 py-2">
      <div className="min-w-0 flex-1">
        <label htmlFor={id} className="block truncate font-medium">
          {server.name}
        </label>
        <p className="truncate text-sm text-muted">{server.description ?? targetOf(server)}</p>
      </div>
      <span className="shrink-0 text-sm text-muted">
        {scopes.map((scope) => SCOPE_NAMES[scope]).join(', ')}
      </span>
      <Switch id={id} checked={scopes.length > 0} onChange={onChange} />
    </li>
  );
}

export function SessionServersDialog({ sessionId }: OverlayProps<'mcps'>): ReactNode {
  const session = useSession(sessionId);
  const servers = useCatalogue();
  const [state, setState] = useState<SessionServers>();
  const [chosen, setChosen] = useState<McpScope>();
  const [error, setError] = useState<string>();
  const [changeCount, setChangeCount] = useState(0);
  const [isThere, terminalId] = [!!session, session?.terminalId];
  useEffect(() => {
    if (!isThere) return closeOverlay();
    call('mcp.attached', { session: sessionId }).then(setState, (failure) => setError(messageOf(failure)));
  }, [sessionId, isThere, terminalId, servers, changeCount]);

  async function run(job: () => Promise<unknown>): Promise<void> {
    setError(await job().then(() => undefined, messageOf));
    setChangeCount((count) => count + 1);
  }

  const scope = chosen ?? state?.scopes[0];
  const scopesOf = (name: string): Attachment['scope'][] =>
    state?.attachments.flatMap((one) => (one.isOwn && one.name === name ? one.scope : [])) ?? [];
  async function change(name: string, isAttached: boolean): Promise<void> {
    if (isAttached) await call('mcp.attach', { session: sessionId, name, scope });
    for (const from of isAttached ? [] : scopesOf(name))
      await call('mcp.detach', { session: sessionId, name, scope: from === 'config' ? undefined : from });
  }

  const choices: Record<McpScope, string> = {
    local: 'This project, in its .mcp.json',
    session: 'This session only',
    global: `Every run of this agent, in ${shortPath(state?.files.global ?? '')}`,
  };
  const others = [...new Set(state?.attachments.flatMap(({ name, isOwn }) => (isOwn ? [] : name)))];
  const isBusy = isMidTurn(session);
  return (
    <Dialog title={`MCP servers of “${session?.title}”`} className="w-140" onClose={closeOverlay}>
      {servers?.length === 0 && (
        <p className="px-5 pb-5 text-muted">
          There are no servers to attach yet. Add or import some with “Manage servers”.
        </p>
      )}
      {!!servers?.length && state && (
        <>
          <div className="flex shrink-0 flex-col gap-3 px-5 pb-4 wrap-anywhere">
            <SelectField
              label="Attach to"
              value={scope ?? 'session'}
              options={state.scopes.map((option) => [option, choices[option]])}
              onChange={setChosen}
            />
            {state.problems.length > 0 && <Warning>{state.problems.join(' ')}</Warning>}
          </div>
          <ul aria-label="Servers" className="min-h-0 overflow-y-auto">
            {servers.map((server) => (
              <ServerRow
                key={server.name}
                server={server}
                scopes={scopesOf(server.name)}
                onChange={(isAttached) => void run(() => change(server.name, isAttached))}
              />
            ))}
          </ul>
        </>
      )}
      {others.length > 0 && (
        <p title={others.join(', ')} className="shrink-0 truncate border-t px-5 py-2.5 text-sm text-muted">
          Set up outside Muster, and left alone: {others.join(', ')}
        </p>
      )}
      <FormError message={error} />
      <DialogFooter>
        <Button
          onClick={() => {
            closeOverlay();
            openCatalogue();
          }}
        >
          Manage servers
        </Button>
        <span role="status" className="min-w-0 flex-1 truncate text-right text-sm text-muted">
          {session?.restartsAfterTurn
            ? 'Restarts after this turn'
            : state?.needsRestart && 'Applies after a restart'}
        </span>
        {state?.needsRestart && !session?.restartsAfterTurn && (
          <Button
            variant="primary"
            title="The conversation is kept"
            onClick={() => void run(() => call('session.restartAfterTurn', { session: sessionId }))}
          >
            {isBusy ? 'Restart after turn' : 'Restart'}
          </Button>
        )}
        <Button onClick={closeOverlay}>Done</Button>
      </DialogFooter>
    </Dialog>
  );
}
