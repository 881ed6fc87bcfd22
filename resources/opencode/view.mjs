// Tells Muster which conversation is on screen. OpenCode has no event for /new or /sessions.
import { isWatched, report } from './spool.mjs';

const LOOK_EVERY_MS = 250;

async function tui({ route, state, lifecycle }) {
  if (!isWatched) return;
  let shown;
  const timer = setInterval(() => {
    const { name, params } = route.current;
    const session = name === 'session' ? state.session.get(params.sessionID) : undefined;
    const isConversation = name === 'home' || (session && !session.parentID);
    if (!isConversation || session?.id === shown) return;
    shown = session?.id;
    report({ event: 'shown', session: shown });
  }, LOOK_EVERY_MS);
  lifecycle.onDispose(() => clearInterval(timer));
}

export default { id: 'muster-view', tui };
