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
  escalationId?: string;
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
  if (item.kind === 'escalation') return '⚑';
  if (item.kind === 'failure') return '▲';
  if (!session?.completion) return '●';
  return session.completion.status === 'ok' ? '✓' : '✗';
}

function trayItem(item: InboxItem, sessions: Session[]): TrayItem {
  const session = sessions.find(({ id }) => id === item.sessionId);
  const [title, detail] = [oneLine(item.title, TITLE_LENGTH), oneLine(item.summary, DETAIL_LENGTH)];
  const label = `${mark(item, session)} ${title}${detail && `: ${detail}`}`;
  if (item.kind === 'escalation') return { escalationId: item.id, title, label };
  return { sessionId: item.sessionId, title, label, answers: trayAnswers(session?.question) };
}

function headlineOf(waiting: InboxItem[]): string {
  if (waiting.length === 0) return 'No session needs you';
  const isOfSessions = waiting.every(({ kind }) => kind !== 'escalation');
  return needYou(waiting.length, isOfSessions ? 'session' : 'item');
}

export function trayContent(
  workspace: Pick<Workspace, 'sessions' | 'escalations' | 'doNotDisturb'>,
): TrayContent {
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
    headline: headlineOf(waiting),
    items: waiting.slice(0, MAX_LISTED).map((item) => trayItem(item, workspace.sessions)),
  };
}
