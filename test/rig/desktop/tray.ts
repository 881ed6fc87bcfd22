import dbus, { type MessageBus } from 'dbus-native';
import { until } from './programs.ts';

export interface Tray {
  tooltip(): Promise<string>;
  /** The labels as a panel draws them, without separators. */
  menu(): Promise<string[]>;
  /** Those in the submenu of the first item whose label has this text. */
  submenu(text: string): Promise<string[]>;
  /** Waits for an item, in the menu or a submenu, whose label has this text, and clicks it. */
  choose(text: string): Promise<void>;
  /** The icon's pixels, as ARGB. */
  icon(): Promise<Buffer>;
}

type MenuNode = [id: number, properties: { label?: string; type?: string }, children: MenuNode[]];

type MenuEntry = { id: number; label: string; below: MenuEntry[] };

/** One underscore marks a mnemonic, and two are an underscore. */
const entriesOf = (nodes: MenuNode[]): MenuEntry[] =>
  nodes.flatMap(([id, { label }, children]) =>
    label ? { id, label: label.replaceAll(/_(.)/g, '$1'), below: entriesOf(children) } : [],
  );

const WATCHER = 'org.kde.StatusNotifierWatcher';

/** Plays the panel of KDE or GNOME, to which an app hands its tray icon and menu over D-Bus. */
export async function startStatusNotifierHost(bus: MessageBus): Promise<Tray> {
  let item: { destination: string; path: string } | undefined;
  const watcher = dbus.defineInterface({
    name: WATCHER,
    methods: {
      RegisterStatusNotifierItem: {
        in: { service: 's' },
        handler({ service }: { service: string }, { sender }) {
          const path = service.includes('/') ? service.slice(service.indexOf('/')) : '/StatusNotifierItem';
          item = { destination: sender!, path };
        },
      },
    },
    properties: { IsStatusNotifierHostRegistered: { type: 'b', access: 'read', value: true } },
  });
  await bus.export('/StatusNotifierWatcher', watcher);
  await bus.requestName(WATCHER, 0);

  async function property<Value>(name: string): Promise<Value> {
    await until('a tray icon', async () => item && (await bus.nameHasOwner(item.destination)));
    return bus.invoke({
      ...item,
      interface: 'org.freedesktop.DBus.Properties',
      member: 'Get',
      signature: 'ss',
      body: ['org.kde.StatusNotifierItem', name],
    });
  }

  async function callMenu<Value>(member: string, signature: string, body: unknown[]): Promise<Value> {
    const path = await property<string>('Menu');
    return bus.invoke({ ...item, path, interface: 'com.canonical.dbusmenu', member, signature, body });
  }

  async function entries(): Promise<MenuEntry[]> {
    const [, [, , children]] = await callMenu<[number, MenuNode]>('GetLayout', 'iias', [0, -1, []]);
    return entriesOf(children);
  }

  return {
    tooltip: async () => (await property<string[]>('ToolTip'))[2]!,
    menu: async () => (await entries()).map(({ label }) => label),
    submenu: async (text) =>
      (await entries()).find(({ label }) => label.includes(text))?.below.map(({ label }) => label) ?? [],
    async choose(text) {
      const { id } = await until(`"${text}" in the tray's menu`, async () =>
        (await entries())
          .flatMap((entry) => (entry.below.length > 0 ? entry.below : entry))
          .find(({ label }) => label.includes(text)),
      );
      await callMenu('Event', 'isvu', [id, 'clicked', new dbus.Variant('i', 0), 0]);
    },
    icon: async () => (await property<[number, number, Buffer][]>('IconPixmap'))[0]![2],
  };
}
