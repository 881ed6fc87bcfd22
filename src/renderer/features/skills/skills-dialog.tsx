import { type ReactNode, useCallback, useState } from 'react';
import type { Session } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { Checkbox, FormError } from '../../ui/form.tsx';
import { Notice } from '../../ui/notice.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { KeyHint } from '../commands/key-cap.tsx';
import { useRequest } from '../forms/use-request.tsx';
import { closeOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { openPage } from '../pages/store.ts';
import { type ShownSkill, SkillBrowser } from './skill-browser.tsx';

async function skillsFor(session: string): Promise<ShownSkill[]> {
  const [attached, all] = await Promise.all([call('skill.attached', { session }), call('skill.list', {})]);
  const others = all.filter(
    ({ name, source }) => !attached.some((one) => one.name === name && one.source === source),
  );
  return [...attached.map((skill) => ({ ...skill, isAttached: true })), ...others].sort((a, b) =>
    a.name.localeCompare(b.name),
  );
}

function openSources(): void {
  closeOverlay();
  openPage({ name: 'settings', section: 'skills' });
}

export function SkillsDialog({
  session: { id: session, title, terminalId },
}: {
  session: Session;
}): ReactNode {
  const { value: skills, error, reload } = useLoaded(useCallback(() => skillsFor(session), [session]));
  const request = useRequest();
  const [hasChanged, setHasChanged] = useState(false);
  const [restarts, setRestarts] = useState(true);

  function toggle({ name, source, isAttached }: ShownSkill): void {
    void request.run(async () => {
      await call(isAttached ? 'skill.detach' : 'skill.attach', { session, name, source });
      setHasChanged(true);
      reload();
    });
  }

  function close(): void {
    closeOverlay();
    if (hasChanged && restarts && terminalId) attempt(call('session.restartAfterTurn', { session }));
  }

  const action = (skill: ShownSkill): ReactNode =>
    skill.source && (
      <Button variant={skill.isAttached ? 'secondary' : 'primary'} onClick={() => toggle(skill)}>
        {skill.isAttached ? 'Detach' : 'Attach'}
      </Button>
    );

  if (!skills && !error) return null;
  return (
    <Dialog title={`Skills of “${title}”`} className="w-200" onClose={close}>
      <div className="flex min-h-0 flex-col border-t">
        {skills?.length ? (
          <SkillBrowser skills={skills} session={session} onPick={toggle} action={action} />
        ) : (
          <Notice
            title="No skills yet"
            text="A skill is a folder with a SKILL.md. Add one, or a folder of them, under Sources."
          />
        )}
      </div>
      <FormError message={error ?? request.error} />
      <DialogFooter>
        <div className="mr-auto">
          {hasChanged && terminalId ? (
            <Checkbox checked={restarts} onChange={setRestarts}>
              Restart it after its turn, with the conversation kept
            </Checkbox>
          ) : (
            <KeyHint keys="Enter">Attach or detach</KeyHint>
          )}
        </div>
        <Button onClick={openSources}>Sources…</Button>
        <Button onClick={close}>Done</Button>
      </DialogFooter>
    </Dialog>
  );
}
