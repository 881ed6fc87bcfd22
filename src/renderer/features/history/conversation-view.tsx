import { ArrowLeft, GitFork, Play, SquareTerminal } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import type { Passage, PastConversation } from '../../../shared/history.ts';
import { call } from '../../bridge.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { runCommand } from '../commands/run.ts';
import { giveKeyboardTo } from '../overlays/keyboard.ts';
import { PageFrame } from '../pages/page-frame.tsx';
import { closePage } from '../pages/store.ts';
import { isLive } from '../sessions/states.ts';
import { useSession } from '../workspace/store.ts';
import { Facts, titleOf } from './facts.tsx';
import { IndexBanner } from './footer.tsx';
import { PassageList } from './passage-list.tsx';
import { type Reading, setReading, useHistory } from './store.ts';

type Loaded = { conversation: PastConversation; passages: Passage[]; version: string } | { error: string };

/** Other conversations change the index far more often than this one does. */
async function load(reading: Reading, before: Loaded | undefined): Promise<Loaded> {
  const isHit = 'source' in reading;
  const conversation = isHit
    ? reading.source
    : await call('history.ofSession', { session: reading.sessionId });
  const version = await call('history.version', { conversation });
  if (before && 'version' in before && before.version === version) return before;
  return { ...(await call('history.read', { conversation, query: isHit ? reading.query : '' })), version };
}

function Heading({ conversation, onBack }: { conversation: PastConversation; onBack(): void }): ReactNode {
  const session = useSession(conversation.session?.id ?? null);
  const isRunning = session && isLive(session);
  return (
    <div className="flex shrink-0 items-center gap-2 border-b py-2 pr-2.5 pl-1.5">
      <IconButton icon={ArrowLeft} label="Back" title="Back (Esc)" onClick={onBack} />
      <div className="mr-2 min-w-0 flex-1">
        <h2 title={conversation.title} className="truncate font-medium select-text">
          {titleOf(conversation)}
        </h2>
        <Facts conversation={conversation} />
      </div>
      <Button title="Go on with a copy, in a new session (f)" onClick={() => runCommand('history.fork')}>
        <GitFork /> Fork
      </Button>
      <Button
        variant="primary"
        title="Go on with this conversation (r)"
        onClick={() => runCommand('history.resume')}
      >
        {isRunning ? <SquareTerminal /> : <Play />} {isRunning ? 'Go to session' : 'Resume'}
      </Button>
    </div>
  );
}

export function ConversationView({ reading }: { reading: Reading }): ReactNode {
  const [loaded, setLoaded] = useState<Loaded>();
  // It is read again when the index has caught up, and not at each step on the way.
  const revision = useHistory(({ index }) => (index?.isCurrent ? index.revision : undefined));
  const reload = useEffectEvent(() => load(reading, loaded));
  useEffect(() => {
    let isWanted = true;
    const show = (result: Loaded): void => {
      if (!isWanted) return;
      setLoaded(result);
      useHistory.setState({ shown: 'error' in result ? undefined : result.conversation });
    };
    reload().then(show, (error: unknown) => show({ error: messageOf(error) }));
    return () => void (isWanted = false);
  }, [reading, revision]);

  function back(): void {
    if ('sessionId' in reading) return closePage();
    setReading(undefined);
    giveKeyboardTo('panes');
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, altKey } = event;
    const bare = ctrlKey || metaKey || altKey ? '' : key;
    if (event.repeat) return;
    if (key === 'Escape') back();
    else if (bare === '/') runCommand('page.history');
    else if (bare === 'r' || (key === 'Enter' && (ctrlKey || metaKey))) runCommand('history.resume');
    else if (bare === 'f' || (key === 'Enter' && altKey)) runCommand('history.fork');
    else return;
    event.preventDefault();
  }

  return (
    <PageFrame title="History" onKeyDown={onKeyDown}>
      {loaded && 'conversation' in loaded && <Heading conversation={loaded.conversation} onBack={back} />}
      <IndexBanner />
      {!loaded && <p className="m-auto text-faint">Reading the conversation…</p>}
      {loaded && 'error' in loaded && (
        <Notice title="This conversation cannot be shown" text={loaded.error}>
          <Button onClick={back}>Back</Button>
        </Notice>
      )}
      {loaded && 'passages' in loaded && <PassageList {...loaded} {...('source' in reading && reading)} />}
    </PageFrame>
  );
}
