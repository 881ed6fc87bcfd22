import { type InboxItem, inboxOf, isRequest, isSetAside } from '../../shared/inbox.ts';
import type { Session } from '../../shared/session.ts';
import type { Workspace } from '../../shared/workspace.ts';
import { needYou, oneLine } from './text.ts';
import { type TrayAnswers, trayAnswers } from './tray-answers.ts';

const MAX_LISTED = 15;
const TITLE_LENGTH = 32;
const DETAIL_LENGTH = 56;

export interface TrayItem {
  sessionId?: string;
  title: string;
  label: string;
  answers?: TrayAnswers;
}

export interface TrayContent {
  count: number;
  /** The number on the icon and the dock, which do not disturb takes away. */
  badge: number;
  isQuiet: boolean;
  /** The name of a file in resources/icons. */
  icon: string;
  headline: string;
  /** In the inbox's order. */
  items: TrayItem[];
}

function mark(item: InboxItem, session: Session | undefined): string {
  if (isRequest(item)) return '◆';
  if (item.kind === 'failure') return '▲';
  if (!session?.completion) return '●';
  return session.completion.status === 'ok' ? '✓' : '✗';
}

function trayItem(item: InboxItem, sessions: Session[]): TrayItem {
  const session = sessions.find(({ id }) => id === item.sessionId);
  const [title, detail] = [oneLine(item.title, TITLE_LENGTH), oneLine(item.summary, DETAIL_LENGTH)];
  return {
    sessionId: item.sessionId,
    title,
    label: `${mark(item, session)} ${title}${detail && `: ${detail}`}`,
    answers: trayAnswers(session?.question),
  };
}

export function trayContent(workspace: Pick<Workspace, 'sessions' | 'doNotDisturb'>): TrayContent {
  const waiting = inboxOf(workspace).filter((item) => !isSetAside(item));
  const count = waiting.length;
  const isQuiet = !!workspace.doNotDisturb;
  const badge = isQuiet ? 0 : count;
  const colour = waiting.some(({ kind }) => kind !== 'finished') ? 'blocked' : 'finished';
  return {
    count,
    badge,
    isQuiet,
    icon: badge === 0 ? 'tray' : `tray-${colour}-${badge > 9 ? 'many' : badge}`,
    headline: count === 0 ? 'No session needs you' : needYou(count),
    items: waiting.slice(0, MAX_LISTED).map((item) => trayItem(item, workspace.sessions)),
  };
}
