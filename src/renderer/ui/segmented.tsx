import type { ReactNode } from 'react';

interface SegmentedProps<Value> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, label: string])[];
  title?: string;
  onChange(value: Value): void;
}

/** A few choices side by side, of which one is on. */
export function Segmented<Value>({
  label,
  value,
  options,
  title,
  onChange,
}: SegmentedProps<Value>): ReactNode {
  return (
    <div role="group" aria-label={label} title={title} className="flex shrink-0 gap-0.5">
      {options.map(([option, text]) => (
        <button
          key={text}
          type="button"
          aria-pressed={option === value}
          className="h-6 rounded-sm px-2 text-sm whitespace-nowrap text-faint hover:text-ink aria-pressed:bg-selected aria-pressed:text-ink"
          onClick={() => onChange(option)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}
