import { clsx } from 'clsx';
import { ChevronRight, Trash2 } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { type ConfigValue, isTable } from '../../../shared/config.ts';
import { IconButton } from '../../ui/button.tsx';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { saveConfig, useConfig, useSaving } from './config-store.ts';
import { DraftInput } from './draft-input.tsx';
import { AddInput, AddRow, SettingGroup, SettingRow } from './layout.tsx';

interface NamedEntriesProps<Value> {
  /** The table of config.toml that holds them. */
  table: string;
  noun: string;
  title?: string;
  help: ReactNode;
  /** A name that would do. */
  example: string;
  /** Names that mean something else. */
  reserved?: string[];
  /** Absent where something refers to an entry by its name. */
  canRename?: boolean;
  /** What deleting one does beyond that. */
  warning?: string;
  create(name: string): Value;
  summary(value: Value): string;
  /** The rows of the one that is open. */
  children(name: string, value: Value): ReactNode;
}

function NameRow({ name, onRename }: { name: string; onRename(name: string): Promise<void> }): ReactNode {
  const [error, run] = useSaving();
  return (
    <SettingRow label="Name" error={error}>
      {(id) => (
        <DraftInput
          id={id}
          value={name}
          className="w-56!"
          onCommit={(text) => run(() => onRename(text.trim()))}
        />
      )}
    </SettingRow>
  );
}

/** A table whose entries the user names, such as the presets: a list that opens one at a time. */
export function NamedEntries<Value extends ConfigValue>(props: NamedEntriesProps<Value>): ReactNode {
  const { table, noun, example, reserved = [], canRename, warning = '' } = props;
  const written = useConfig()?.written[table];
  const entries = new Map(Object.entries(isTable(written) ? written : {}) as [string, Value][]);
  const [open, setOpen] = useState<string[]>([]);
  const [newName, setNewName] = useState('');
  const [error, run] = useSaving();
  const adder = useRef<HTMLInputElement>(null);
  /** A renamed entry keeps its element, and so the focus. */
  const [keys, setKeys] = useState<ReadonlyMap<string, string>>(new Map());

  function claim(name: string): void {
    if (!name) throw new Error(`Give the ${noun} a name, such as “${example}”.`);
    if (entries.has(name) || reserved.includes(name))
      throw new Error(`The name “${name}” is taken. Choose another.`);
  }

  async function add(name: string): Promise<void> {
    claim(name);
    setKeys(new Map(keys).set(name, crypto.randomUUID()));
    await saveConfig([{ key: [table, name], value: props.create(name) }]);
    setOpen([name]);
    setNewName('');
  }

  async function rename(name: string, value: Value, to: string): Promise<void> {
    if (to === name) return;
    claim(to);
    setKeys(new Map(keys).set(to, keys.get(name) ?? name));
    setOpen([name, to]);
    await saveConfig([
      { key: [table, to], value },
      { key: [table, name], value: null },
    ]);
  }

  function remove(name: string): void {
    openOverlay({
      kind: 'confirm',
      title: `Delete this ${noun}?`,
      text: `“${name}” will be deleted from config.toml. ${warning}`,
      action: 'Delete',
      onConfirm: () =>
        attempt(saveConfig([{ key: [table, name], value: null }]).then(() => adder.current?.focus())),
    });
  }

  return (
    <SettingGroup title={props.title} help={props.help}>
      {[...entries]
        .sort(([a], [b]) => a.localeCompare(b, undefined, { numeric: true }))
        .map(([name, value]) => (
          <div key={keys.get(name) ?? name} role="group" aria-label={name}>
            <div className="flex h-10 items-center pr-2">
              <button
                type="button"
                aria-expanded={open.includes(name)}
                className="flex h-full min-w-0 flex-1 items-center gap-2 rounded-lg pr-2 pl-3 text-left focus-visible:-outline-offset-1"
                onClick={() => setOpen(open.includes(name) ? [] : [name])}
              >
                <ChevronRight className={clsx('text-faint', open.includes(name) && 'rotate-90')} />
                <span className="max-w-3/5 shrink-0 truncate font-medium">{name}</span>
                <span className="truncate text-sm text-faint">{props.summary(value).slice(0, 200)}</span>
              </button>
              <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => remove(name)} />
            </div>
            {open.includes(name) && (
              <div className="divide-y border-t bg-terminal pl-5">
                {canRename && <NameRow name={name} onRename={(to) => rename(name, value, to)} />}
                {props.children(name, value)}
              </div>
            )}
          </div>
        ))}
      <AddRow action={`Add ${noun}`} error={error} onAdd={() => void run(() => add(newName.trim()))}>
        <AddInput
          ref={adder}
          label={`Name of a new ${noun}`}
          value={newName}
          maxLength={200}
          placeholder={`Name a new ${noun}, such as “${example}”`}
          onChange={setNewName}
        />
      </AddRow>
    </SettingGroup>
  );
}
