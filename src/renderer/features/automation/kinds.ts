import { CalendarClock, Lightbulb, MessageCircle, Radio, Target, Wand } from 'lucide-react';
import type { AutomationKind } from '../../../shared/automation.ts';
import { conductorActions, ConductorForm } from './conductor-form.tsx';
import { goalActions, GoalForm } from './goal-form.tsx';
import { improveActions } from '../improve/actions.tsx';
import { ImproveForm } from '../improve/improve-form.tsx';
import { chatActions, ChatForm } from './chat-form.tsx';
import type { Kind } from './kind.ts';
import { scheduleActions, ScheduleForm } from './schedule-form.tsx';
import { watcherActions } from './watchers/actions.tsx';
import { WatcherForm } from './watchers/watcher-form.tsx';

export const KINDS: Record<AutomationKind, Kind> = {
  conductor: {
    label: 'Conductor',
    icon: Wand,
    blurb: 'Looks after your other agents, and asks you what it cannot settle.',
    Form: ConductorForm,
    actions: conductorActions,
    restarts: true,
  },

  goal: {
    label: 'Goal',
    icon: Target,
    blurb: 'Keeps an agent at work until a command of yours says that it is done.',
    Form: GoalForm,
    actions: goalActions,
  },

  schedule: {
    label: 'Schedule',
    icon: CalendarClock,
    blurb: 'Prompts a session, or launches a new one, at set times.',
    Form: ScheduleForm,
    actions: scheduleActions,
    restarts: true,
  },

  watcher: {
    label: 'Watcher',
    icon: Radio,
    blurb: 'Passes webhooks, GitHub events and mail on to a conductor.',
    Form: WatcherForm,
    actions: watcherActions,
    restarts: true,
  },

  chat: {
    label: 'Chat',
    icon: MessageCircle,
    blurb: 'Brings the inbox or a conductor to Telegram or Slack.',
    Form: ChatForm,
    actions: chatActions,
    restarts: true,
  },

  improvement: {
    label: 'Improvement',
    icon: Lightbulb,
    blurb: 'Has agents read a conductor’s transcripts, and collects faults and lessons.',
    Form: ImproveForm,
    actions: improveActions,
    restarts: true,
  },
};
