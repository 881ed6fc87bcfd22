import { type FSWatcher, watch } from 'node:fs';
import { basename } from 'node:path';
import type { Push } from '../../../shared/workspace.ts';
import { findSession } from '../../registry/find-session.ts';
import { accountLimits, contextOf } from '../../usage/gauges.ts';
import { totalsOf } from '../../usage/totals.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

export function usageHandlers(parts: EngineParts, publish: (push: Push) => void): Handlers<Named<'usage'>> {
  const { history, config, registry, paths, closing } = parts;
  let watcher: FSWatcher | undefined;

  function onGaugeFile(_event: string, name: string | null): void {
    if (name?.endsWith('.json')) publish({ type: 'context', sessionId: basename(name, '.json') });
  }

  return {
    'usage.report': async ({ days, asOf, patienceMs }) => {
      const starts = days.map(({ start }) => start);
      const [{ result, index }, limits] = await Promise.all([
        history.ask('spent', starts, { asOf, patienceMs }),
        accountLimits(parts.everyProfile()),
      ]);
      const sessions = parts.everyProfile().flatMap((profile) => profile.registry.data.sessions);
      const totals = totalsOf(result, days, sessions, config.current.costs.pricing.overrides);
      return { ...totals, limits, isPartial: !index.isCurrent, problems: index.problems };
    },

    'usage.context': ({ session }) => {
      watcher ??= watch(paths.gauges, { signal: closing }, onGaugeFile).on('error', () => {});
      return contextOf(parts, findSession(registry, session));
    },
  };
}
