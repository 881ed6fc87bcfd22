import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Automation } from '../../../shared/automation.ts';

/** A button beside Pause and Stop. */
export interface AutomationAction {
  label: string;
  /** Asked first. */
  confirm?: { title: string; text: string };
  /** A rejection is shown to the user. It may open a form with `openDialog`. */
  run(): Promise<unknown> | void;
}

/** What the page knows of one kind of automation. */
export interface Kind {
  label: string;
  icon: LucideIcon;
  /** What it is for, in a sentence. */
  blurb: string;
  /** Its "New…" form, made with `FormDialog`. */
  Form?: ComponentType;
  actions?(automation: Automation): AutomationAction[];
  /** Whether one that has been stopped can be resumed. */
  restarts?: boolean;
}
