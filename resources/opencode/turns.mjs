// Boils OpenCode's stream of events down to the few that change what Muster shows.
import { isWatched, report, reportGauges } from './spool.mjs';

/** One answer can settle several requests, each with an event of its own. */
const NEXT_REQUEST_MS = 50;
const WIND_DOWN_MS = 5000;
const NO_REPLY_MS = 15_000;

export function followTurns(send) {
  const parents = new Map();
  /** Permission requests and questions that are open, oldest first. */
  const requests = new Map();
  let shownRequest;
  /** The turn under way: its session, and its newest assistant message with that one's parts. */
  let turn;

  const rootOf = (session) => (parents.has(session) ? rootOf(parents.get(session)) : session);

  function showRequest() {
    const [first] = requests.values();
    if (!first || shownRequest) return;
    shownRequest = first.request.id;
    send(first);
  }

  function end(goesOn) {
    const { error, message, parts } = turn;
    const all = [...(parts?.values() ?? [])];
    const hasReplied = message?.finish && !message.summary && !all.some(({ type }) => type === 'tool');
    const reply = hasReplied ? all.map(({ text }) => text).filter(Boolean) : undefined;
    if (goesOn && !reply) return;
    send({ event: 'ended', error, reply: reply?.join('\n\n'), goesOn });
    if (goesOn) return;
    turn = shownRequest = undefined;
    requests.clear();
  }

  function onIdle() {
    const ending = turn;
    if (!turn.status) return;
    // After an error it says idle twice. A prompt that comes between the two is never answered.
    const isWindingDown = turn.error && turn.message && !turn.message.time.completed;
    if (!isWindingDown) return end(false);
    setTimeout(() => turn === ending && turn.error && end(false), WIND_DOWN_MS).unref();
  }

  function onStatus(session, status) {
    if (status.type === 'busy' && !turn && !parents.has(session)) turn = { session };
    if (turn?.session !== session) return;
    if (status.type === 'idle') return onIdle();
    if (status.type === 'retry')
      send({ event: 'retry', message: status.message, ms: status.next - Date.now() });
    else if (turn.status !== 'busy') send({ event: 'busy' });
    turn.status = status.type;
  }

  function onMessage(message) {
    if (message.id === turn.message?.id) turn.message = message;
    else if (message.role === 'assistant' && !message.time.completed) {
      // A prompt that was queued is answered without a pause.
      if (turn.message?.parentID !== message.parentID) end(true);
      Object.assign(turn, { message, parts: new Map(), error: undefined });
    }
  }

  function onTurnEvent(type, { info, part, error }) {
    if (type === 'message.updated') onMessage(info);
    else if (type === 'message.part.updated' && part.messageID === turn.message?.id) {
      turn.parts.set(part.id, { type: part.type, text: part.type === 'text' ? part.text : undefined });
    } else if (type === 'session.error') {
      // The rest of it holds the response's headers.
      turn.error = {
        name: error?.name,
        data: { message: error?.data?.message, statusCode: error?.data?.statusCode },
      };
      if (!turn.status) end(false);
    }
  }

  function onRequest(type, request) {
    if (type.endsWith('.asked')) {
      requests.set(request.id, { event: type, request });
      return showRequest();
    }
    requests.delete(request.requestID);
    if (request.requestID !== shownRequest) return;
    shownRequest = undefined;
    send({ event: 'busy' });
    if (requests.size > 0) setTimeout(showRequest, NEXT_REQUEST_MS);
  }

  return {
    async event({ event: { type, properties } }) {
      const { sessionID: session, info, status } = properties ?? {};
      if (type === 'session.created') {
        if (info.parentID) parents.set(info.id, info.parentID);
        else if (!turn) send({ event: 'shown', session: info.id });
      } else if (type === 'session.status') onStatus(session, status);
      else if (type === 'session.compacted' && !parents.has(session)) send({ event: 'compacted' });
      else if (!turn) return;
      else if (/^(permission|question)\.(asked|replied|rejected)$/.test(type)) {
        if (rootOf(session) === turn.session) onRequest(type, properties);
      } else if (session === turn.session) onTurnEvent(type, properties);
    },

    async 'chat.message'({ sessionID: session }) {
      if (parents.has(session)) return;
      if (turn?.session !== session) {
        turn = { session };
        shownRequest = undefined;
        requests.clear();
        // Plugins can add a message that asks for no reply.
        const opened = turn;
        setTimeout(() => turn === opened && !turn.status && end(false), NO_REPLY_MS).unref();
      }
      send({ event: 'prompted', session });
      if (!shownRequest) send({ event: 'busy' });
    },

    async 'chat.params'({ sessionID: session, agent, model }) {
      // Titles and summaries may be another model's work.
      if (session !== turn?.session || agent === 'title' || agent === 'compaction') return;
      reportGauges({ conversationId: session, contextSize: model?.limit?.context });
    },

    async 'tool.execute.before'({ tool, sessionID: session }, { args }) {
      // A sub-agent of an earlier run is continued without being created.
      const child = tool === 'task' && args?.task_id;
      if (child && child !== rootOf(session) && !parents.has(child)) parents.set(child, session);
      if (rootOf(session) === turn?.session && requests.size === 0)
        send({ event: 'tool', tool, input: args });
    },
  };
}

export default { id: 'muster-turns', server: async () => (isWatched ? followTurns(report) : {}) };
