import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MessageBus } from 'dbus-native';
import { type Programs, until } from './programs.ts';

export interface ShownNotification {
  id: number;
  title: string;
  /** As the user reads it: tags are gone and entities are decoded. */
  body: string;
  /** False once it was dismissed or the app closed it. */
  open: boolean;
}

export interface Notifications {
  /** All that dunst has shown, oldest first. */
  all(): Promise<ShownNotification[]>;
  open(): Promise<ShownNotification[]>;
  /** Waits for an open notification with this text in its title or body. */
  waitFor(text: string): Promise<ShownNotification>;
  /** Clicks it with the real pointer. */
  click(notification: ShownNotification): Promise<void>;
}

const NAME = 'org.freedesktop.Notifications';

const WIDTH = 420;
const HEIGHT = 80;
const PADDING = 12;

// Notifications stay up, in order of arrival. The icon makes them all one height, so a click can find each.
const DUNSTRC = `[global]
font = Sans 10
markup = full
width = ${WIDTH}
height = ${HEIGHT}
offset = 16x48
padding = ${PADDING}
horizontal_padding = 12
frame_width = 1
frame_color = "#55575f"
corner_radius = 8
min_icon_size = ${HEIGHT - 2 * PADDING}
max_icon_size = ${HEIGHT - 2 * PADDING}
mouse_left_click = do_action, close_current
show_indicators = no
sort = no
stack_duplicates = false
history_length = 0
[urgency_normal]
background = "#26272d"
foreground = "#f0f0f2"
timeout = 0
`;

const PRINTED = /^\tsummary: '(.*?)'\n\tbody: '(.*?)'\n\ticon: .*?^\tid: (\d+)$/gms;

function rendered(markup: string): string {
  return markup
    .replaceAll(/<[^>]*>/g, '')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}

export async function startDunst(
  programs: Programs,
  bus: MessageBus,
  folder: string,
): Promise<Notifications> {
  const config = join(folder, 'dunstrc');
  writeFileSync(config, DUNSTRC);
  let printed = '';
  programs
    .start('dunst', '-config', config, '-print')
    .stdout!.setEncoding('utf8')
    .on('data', (text) => (printed += text));
  await until('dunst', () => bus.nameHasOwner(NAME));

  const dunst = {
    destination: NAME,
    path: '/org/freedesktop/Notifications',
    interface: 'org.dunstproject.cmd0',
  };

  async function all(): Promise<ShownNotification[]> {
    const history: { id: number }[] = await bus.invoke({ ...dunst, member: 'NotificationListHistory' });
    return [...printed.matchAll(PRINTED)].map(([, title, body, id]) => ({
      id: Number(id),
      title: title!,
      body: rendered(body!),
      open: !history.some((closed) => closed.id === Number(id)),
    }));
  }
  const open = async (): Promise<ShownNotification[]> => (await all()).filter((shown) => shown.open);

  return {
    all,
    open,
    waitFor: (text) =>
      until(`a notification with "${text}"`, async () =>
        (await open()).find(({ title, body }) => title.includes(text) || body.includes(text)),
      ),
    async click({ id, title }) {
      const { window, position } = await until(`the notification "${title}" to be on screen`, async () => {
        const shown = await open();
        const window = await programs.run('xdotool', 'search', '--onlyvisible', '--class', 'Dunst');
        const geometry = await programs.run('xdotool', 'getwindowgeometry', '--shell', window);
        const drawn = Math.round(Number(/HEIGHT=(\d+)/.exec(geometry)![1]) / HEIGHT);
        const position = shown.findIndex((each) => each.id === id);
        return drawn === shown.length && position >= 0 && { window, position };
      });
      const point = [WIDTH / 2, (position + 0.5) * HEIGHT].map(String);
      await programs.run('xdotool', 'mousemove', '--window', window, ...point, 'click', '1');
    },
  };
}
