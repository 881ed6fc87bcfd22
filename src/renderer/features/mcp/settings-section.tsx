import { Plus } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { PooledProcess } from '../../../shared/mcp.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { SelectSetting, SwitchSetting } from '../settings/controls.tsx';
import { SettingGroup } from '../settings/layout.tsx';
import { ServerRow } from './server-row.tsx';
import { useCatalogue } from './use-catalogue.ts';

export function McpSection(): ReactNode {
  const servers = useCatalogue();
  const [processes, setProcesses] = useState<PooledProcess[]>([]);
  useEffect(() => {
    if (servers) attempt(call('mcp.poolStatus', {}).then(setProcesses));
  }, [servers]);
  if (!servers) return null;

  const actions = (
    <div className="flex gap-2">
      <Button onClick={() => openOverlay({ kind: 'mcp-import' })}>Import…</Button>
      <Button onClick={() => openOverlay({ kind: 'mcp-server' })}>
        <Plus className="text-faint" />
        Add server
      </Button>
    </div>
  );
  return (
    <>
      <SettingGroup help="Attach them from a session’s menu." action={actions}>
        {servers.map((server) => (
          <ServerRow
            // A test's result is of the server as it then was.
            key={JSON.stringify({ ...server, isPooled: undefined })}
            server={server}
            pooled={processes.find(({ name, state }) => name === server.name && state !== 'stopped')}
          />
        ))}
        {servers.length === 0 && (
          <p className="px-3.5 py-6 text-center text-muted">
            No servers yet. Import those that your agents have, or add one.
          </p>
        )}
      </SettingGroup>
      <SettingGroup title="Attaching">
        <SelectSetting
          at={['mcp_default_scope']}
          label="Attach to"
          help="Where a server goes unless you choose."
          options={[
            ['local', 'The project'],
            ['session', 'The session only'],
            ['global', 'Every run of the agent'],
          ]}
        />
        <SwitchSetting
          at={['manage_mcp_json']}
          label="Write to projects’ .mcp.json"
          help="When off, servers are attached to the session instead."
        />
      </SettingGroup>
    </>
  );
}
