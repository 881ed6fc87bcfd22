import type { AutomationRef } from '../../../shared/automation.ts';
import { openPage } from '../pages/store.ts';

export function showAutomation({ kind, id }: AutomationRef): void {
  openPage({ name: 'automation', automation: { kind, id } });
}
