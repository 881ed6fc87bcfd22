import { ChevronDown } from 'lucide-react';
import { DropdownMenu as Radix } from 'radix-ui';
import { type ReactNode, useRef } from 'react';
import type { ConfigValue } from '../../../shared/config.ts';
import { closeOverlay } from '../overlays/store.ts';
import { announce, attempt } from '../overlays/toast-store.ts';
import { openPage } from '../pages/store.ts';
import { saveConfig } from '../settings/config-store.ts';

const ITEM =
  'flex h-7 items-center gap-2.5 rounded-sm px-2 outline-none data-disabled:text-faint data-highlighted:bg-selected';

interface SavedMenuProps<Value> {
  label: string;
  table: 'prompts' | 'presets';
  saved: Map<string, Value>;
  describe(value: Value): string;
  /** Runs once the menu has closed, so that it may take the focus. */
  onPick(value: Value): void;
  align?: 'start' | 'end';
  saveLabel: string;
  /** What the form holds now, with a name for it. Absent if there is nothing to save. */
  current?(): { name: string; value: Value };
}

/** A small menu in a form, of what is saved in config.toml. */
export function SavedMenu<Value extends ConfigValue>(props: SavedMenuProps<Value>): ReactNode {
  const { label, table, saved, describe, onPick, saveLabel, current } = props;
  const picked = useRef<Value>(undefined);

  function edit(): void {
    closeOverlay();
    openPage({ name: 'settings', section: table });
  }

  async function save(): Promise<void> {
    if (!current) return;
    const { name: wanted, value } = current();
    let name = wanted;
    for (let number = 2; saved.has(name); number++) name = `${wanted} (${number})`;
    await saveConfig([{ key: [table, name], value }]);
    announce(`Saved as “${name}”. Settings can rename it.`);
  }

  function afterClosing(event: Event): void {
    if (picked.current === undefined) return;
    event.preventDefault();
    onPick(picked.current);
    picked.current = undefined;
  }

  return (
    <Radix.Root modal={false}>
      <Radix.Trigger className="-mr-1.5 flex h-6 shrink-0 items-center gap-1 rounded-sm px-1.5 text-sm text-muted hover:bg-hover aria-expanded:bg-selected">
        {label}
        <ChevronDown className="size-3 text-faint" />
      </Radix.Trigger>
      <Radix.Content
        loop
        align={props.align ?? 'end'}
        sideOffset={2}
        collisionPadding={8}
        className="popup z-50 max-h-(--radix-dropdown-menu-content-available-height) max-w-96 min-w-52 overflow-y-auto p-1"
        onCloseAutoFocus={afterClosing}
      >
        {[...saved].map(([name, value]) => (
          <Radix.Item key={name} textValue={name} className={ITEM} onSelect={() => (picked.current = value)}>
            <span className="max-w-3/5 shrink-0 truncate">{name}</span>
            <span className="truncate text-sm text-faint">{describe(value).slice(0, 200)}</span>
          </Radix.Item>
        ))}
        {saved.size > 0 && <Radix.Separator className="-mx-1 my-1 border-t border-line-strong/60" />}
        <Radix.Item disabled={!current} className={ITEM} onSelect={() => attempt(save())}>
          {saveLabel}
        </Radix.Item>
        <Radix.Item className={ITEM} onSelect={edit}>
          Edit {table}…
        </Radix.Item>
      </Radix.Content>
    </Radix.Root>
  );
}
