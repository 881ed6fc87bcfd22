import { useEffect, useState } from 'react';
import type { CatalogueServer } from '../../../shared/mcp.ts';
import { call } from '../../bridge.ts';
import { attempt } from '../overlays/toast-store.ts';
import { useWorkspace } from '../workspace/store.ts';

/** The servers of config.toml, or nothing until the engine has answered. */
export function useCatalogue(): CatalogueServer[] | undefined {
  // The engine sends new settings at every change of the file.
  const settings = useWorkspace((state) => state.settings);
  const [servers, setServers] = useState<CatalogueServer[]>();
  useEffect(() => {
    let isCurrent = true;
    attempt(call('mcp.list', {}).then((listed) => isCurrent && setServers(listed)));
    return () => void (isCurrent = false);
  }, [settings]);
  return servers;
}
