import { type ReactNode, useState } from 'react';
import { isTable, valueAt } from '../../../shared/config.ts';
import { messageOf } from '../../../shared/errors.ts';
import { MAX_USAGE_DAYS } from '../../../shared/usage.ts';
import { RowError } from '../../ui/form.tsx';
import { saveConfig, useConfig } from '../settings/config-store.ts';
import { DraftInput } from '../settings/draft-input.tsx';
import { SettingGroup } from '../settings/layout.tsx';
import { useReport } from './use-report.ts';

const PRICES = ['costs', 'pricing', 'overrides'];
const COLUMNS = [
  ['input_per_mtok', 'Input'],
  ['output_per_mtok', 'Output'],
  ['cache_read_per_mtok', 'Cache read'],
  ['cache_write_per_mtok', 'Cache write'],
] as const;
const ROW =
  'grid grid-cols-[minmax(0,1fr)_repeat(4,minmax(0,4.75rem))] items-center gap-2 px-3.5 py-2 @max-3xl:grid-cols-4';

function ModelRow({ model }: { model: string }): ReactNode {
  const written = useConfig()?.written ?? {};
  const [error, setError] = useState<string>();

  async function save(key: string, label: string, text: string): Promise<boolean> {
    const figure = text.trim().replace(/^\$\s*/, '');
    const failure = /^(\d*\.?\d+)?$/.test(figure)
      ? await saveConfig([{ key: [...PRICES, model, key], value: figure ? Number(figure) : null }]).then(
          () => undefined,
          messageOf,
        )
      : `${label} must be an amount such as 3 or 0.25.`;
    setError(failure);
    return failure === undefined;
  }

  return (
    <div className={ROW}>
      <span className="font-mono text-sm wrap-anywhere select-text @max-3xl:col-span-full">{model}</span>
      {COLUMNS.map(([key, label]) => (
        <DraftInput
          key={key}
          aria-label={`${label} price of ${model}`}
          value={String(valueAt(written, [...PRICES, model, key]) ?? '')}
          placeholder="–"
          inputMode="decimal"
          className="px-2 text-right tabular-nums"
          onCommit={(text) => save(key, label, text)}
        />
      ))}
      <RowError message={error} />
    </div>
  );
}

export function PricesSection(): ReactNode {
  const { report, error } = useReport(MAX_USAGE_DAYS);
  const priced = valueAt(useConfig()?.written ?? {}, PRICES);
  const used = report?.models.map(({ name }) => name).filter(Boolean) ?? [];
  const models = [...new Set([...used, ...Object.keys(isTable(priced) ? priced : {})])].sort();
  const isReading = !report || report.isPartial;
  return (
    <SettingGroup help="In US dollars for a million tokens. Muster knows no prices of its own: where neither you nor the agent gives one, Usage shows no cost, or marks it as partial.">
      {models.length > 0 ? (
        <div aria-hidden className={`${ROW} text-right text-sm text-faint`}>
          <span className="text-left @max-3xl:hidden">Model</span>
          {COLUMNS.map(([key, label]) => (
            <span key={key}>{label}</span>
          ))}
        </div>
      ) : (
        <p className="px-3.5 py-3 text-sm text-muted">
          {error ??
            (isReading
              ? 'Looking for the models that you have used…'
              : 'A model shows here once an agent has used it.')}
        </p>
      )}
      {models.map((model) => (
        <ModelRow key={model} model={model} />
      ))}
    </SettingGroup>
  );
}
