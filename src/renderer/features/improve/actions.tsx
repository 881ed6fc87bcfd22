import type { Automation } from '../../../shared/automation.ts';
import { splitId } from '../../../shared/improve.ts';
import type { AutomationAction } from '../automation/kind.ts';
import { openDialog } from '../overlays/store.ts';
import { DraftDialog } from './draft-dialog.tsx';
import { FindingsDialog } from './findings-dialog.tsx';
import { ImproveForm } from './improve-form.tsx';

export function improveActions({ id, state }: Automation): AutomationAction[] {
  const { conductor, finding } = splitId(id);
  if (finding)
    return [
      {
        label: 'Read draft…',
        run: () => openDialog(<DraftDialog conductor={conductor} finding={finding} />),
      },
    ];
  const findings = { label: 'Findings…', run: () => openDialog(<FindingsDialog conductor={conductor} />) };
  const again = { label: 'Run again…', run: () => openDialog(<ImproveForm conductor={conductor} />) };
  return state === 'done' || state === 'stopped' ? [findings, again] : [findings];
}
