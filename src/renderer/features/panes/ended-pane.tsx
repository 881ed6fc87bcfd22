import { clsx } from 'clsx';
import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import type { Session } from '../../../shared/session.ts';
import type { Settings } from '../../../shared/workspace.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { commandHint } from '../commands/command-button.tsx';
import { runCommand } from '../commands/run.ts';
import { StateIcon } from '../sessions/state-icon.tsx';
import { EndedTerminal } from '../terminal/ended-terminal.tsx';
import { isArchived, shortPath } from '../workspace/store.ts';

function causeOf(session: Session): string {
  if (isArchived(session)) return 'Archived. Unarchive it to start it again.';
  if (session.failure) return session.failure.message;
  return session.exitCode === undefined ? 'Stopped.' : `Exited with code ${session.exitCode}.`;
}

interface EndedPaneProps {
  session: Session;
  settings: Settings['terminal'];
  dark: boolean;
}

function KeptOutput({ session: { id, since }, settings, dark }: EndedPaneProps): ReactNode {
  const [kept, setKept] = useState<{ text?: string; error?: string }>();
  useEffect(() => {
    let current = true;
    call('session.paneText', { session: id, colors: true }).then(
      ({ text }) => current && setKept({ text }),
      (error: unknown) => current && setKept({ error: messageOf(error) }),
    );
    return () => void (current = false);
  }, [id, since]);

  if (!kept) return null;
  if (kept.text?.trim())
    return <EndedTerminal sessionId={id} text={kept.text} settings={settings} dark={dark} />;
  return <Notice title="No output was kept" text={kept.error ?? 'Restart the session to carry on.'} />;
}

/** The pane of a session whose program is not running. */
export function EndedPane(props: EndedPaneProps): ReactNode {
  const { session } = props;
  const command = isArchived(session) ? 'session.unarchive' : 'session.start';
  const button = (
    <Button
      variant="primary"
      title={commandHint(command)}
      onClick={() => runCommand(command, { sessionId: session.id })}
    >
      {isArchived(session) ? 'Unarchive' : session.hasStarted ? 'Restart' : 'Start'}
    </Button>
  );
  const what = `${session.command ?? session.tool} in ${shortPath(session.path)}`;

  if (session.state === 'starting') return <Notice title="Starting…" text={what} />;
  if (session.state === 'queued') {
    return (
      <Notice title="Queued" text={`${session.queuedBy ?? 'About to start'}. Then it runs ${what}.`}>
        <Button onClick={() => runCommand('session.stop', { sessionId: session.id })}>
          Cancel the start
        </Button>
      </Notice>
    );
  }
  if (!session.hasStarted && !session.failure) {
    return (
      <Notice title="Not started yet" text={`Runs ${what}.`}>
        {button}
      </Notice>
    );
  }
  return (
    <div className="flex h-full flex-col">
      <div className="relative min-h-0 flex-1">
        <KeptOutput {...props} />
      </div>
      {/* The bar takes the focus and not its button, so that keys meant for a program that just ended restart nothing. */}
      <div
        role="status"
        tabIndex={-1}
        data-autofocus
        className={clsx(
          'flex items-center gap-2.5 border-t py-2 pr-2 pl-3 outline-none',
          session.failure ? 'bg-failed/8' : 'bg-chrome',
        )}
      >
        <StateIcon state={session.state} />
        <p className="max-h-20 min-w-0 flex-1 overflow-y-auto text-sm wrap-anywhere select-text">
          {causeOf(session)}
        </p>
        {button}
      </div>
    </div>
  );
}
