import { create } from 'zustand';
import { byUrgency, type InboxItem, inboxOf, isSetAside } from '../../../shared/inbox.ts';
import { openPage } from '../pages/store.ts';
import { useWorkspace } from '../workspace/store.ts';

interface Undo {
  label: string;
  run(): Promise<unknown>;
}

interface InboxState {
  /** Whether the page lists what is snoozed or muted, in place of the rest. */
  showsAside: boolean;
  /** It stays on the page when it leaves the list: only the user moves the selection. */
  selected?: InboxItem;
  /** The ids of those whose answer or change is under way. */
  leaving: ReadonlySet<string>;
  undo?: Undo & { item: InboxItem };
}

export const useInbox = create<InboxState>(() => ({ showsAside: false, leaving: new Set() }));

/** Dealt with, though the engine's patch that says so may be yet to come. */
const outdated = new WeakSet<InboxItem>();

export function listed(all: InboxItem[], showsAside: boolean, leaving: ReadonlySet<string>): InboxItem[] {
  return all.filter(
    (item) => isSetAside(item) === showsAside && !leaving.has(item.id) && !outdated.has(item),
  );
}

function listedNow(): InboxItem[] {
  const { showsAside, leaving } = useInbox.getState();
  return listed(inboxOf(useWorkspace.getState()), showsAside, leaving);
}

export function select(item: InboxItem | undefined): void {
  useInbox.setState({ selected: item });
}

/** Opens the page, on this item if it is still there. */
export function openInbox(itemId?: string): void {
  const item = inboxOf(useWorkspace.getState()).find(({ id }) => id === itemId);
  if (item) useInbox.setState({ showsAside: isSetAside(item), selected: item });
  openPage({ name: 'inbox' });
}

export function showAside(showsAside: boolean): void {
  useInbox.setState({ showsAside, selected: undefined });
}

/** Stops at the ends. From an item that has left the list, it goes on from where that one stood. */
export function move(by: 1 | -1): void {
  const { selected } = useInbox.getState();
  const items = listedNow();
  const at = items.findIndex(({ id }) => id === selected?.id);
  if (at >= 0) return select(items[at + by] ?? items[at]);
  const after = items.findIndex((item) => !selected || byUrgency(item, selected) >= 0);
  const next = after < 0 ? items.length : after;
  select(items[next + Math.min(by, 0)] ?? items.at(by > 0 ? -1 : 0));
}

/** Takes an item off the list at once and goes on to the next. It comes back if the operation fails. */
export async function handle<Result>(
  item: InboxItem,
  operation: Promise<Result>,
  undo?: Undo,
): Promise<Result> {
  useInbox.setState(({ leaving }) => ({ leaving: new Set(leaving).add(item.id), undo: undefined }));
  if (useInbox.getState().selected?.id === item.id) move(1);
  try {
    const result = await operation;
    const current = inboxOf(useWorkspace.getState()).find(({ id }) => id === item.id);
    if (current && isSetAside(current) === isSetAside(item)) outdated.add(current);
    useInbox.setState({ undo: undo && { ...undo, item } });
    return result;
  } finally {
    useInbox.setState(({ leaving }) => ({ leaving: new Set([...leaving].filter((id) => id !== item.id)) }));
  }
}
