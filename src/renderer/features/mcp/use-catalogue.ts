import type { CatalogueServer } from '../../../shared/mcp.ts';
import { call } from '../../bridge.ts';
import { useConfiguredValue } from '../workspace/use-configured.ts';

const load = (): Promise<CatalogueServer[]> => call('mcp.list', {});

/** The servers of config.toml, or nothing until the engine has answered. */
export function useCatalogue(): CatalogueServer[] | undefined {
  return useConfiguredValue(load);
}
