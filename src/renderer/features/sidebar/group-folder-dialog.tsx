import { type ReactNode, useState } from 'react';
import { call } from '../../bridge.ts';
import { Field } from '../../ui/form.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { FolderField } from '../new-session/folder-field.tsx';
import type { OverlayProps } from '../overlays/store.ts';
import { shortPath, useWorkspace } from '../workspace/store.ts';
import { groupTrail } from './rows.ts';

export function GroupFolderDialog({ group }: OverlayProps<'group-folder'>): ReactNode {
  const now = useWorkspace(({ groups }) => groups.find(({ path }) => path === group)?.defaultPath);
  const [path, setPath] = useState(now ? shortPath(now) : '');
  const save = (): Promise<unknown> => call('group.update', { group, defaultPath: path.trim() || null });
  return (
    <FormDialog title={`Default folder of ${groupTrail(group)}`} action="Save" onSubmit={save}>
      <Field label="Where its new sessions start">
        {(id) => <FolderField id={id} value={path} onChange={setPath} />}
      </Field>
      <p className="text-sm text-faint">Leave it empty for none.</p>
    </FormDialog>
  );
}
