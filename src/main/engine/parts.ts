import type { DatabaseSync } from 'node:sqlite';
import { type HomePaths, profilePaths } from '../../client/home.ts';
import { MusterError } from '../../shared/errors.ts';
import { worktreeAt } from '../../shared/worktree.ts';
import { BUILT_IN_TOOLS } from '../agents/tools.ts';
import { Escalations } from '../automation/escalations.ts';
import { ConfigFile } from '../config/config-file.ts';
import { knownFolders } from '../history/data-folders.ts';
import { History } from '../history/history.ts';
import { Inbox } from '../inbox/inbox.ts';
import { Quiet } from '../inbox/quiet.ts';
import { Mailbox } from '../messaging/mailbox.ts';
import { MessageStore } from '../messaging/message-store.ts';
import { loadRegistry } from '../registry/load-registry.ts';
import { Registry } from '../registry/registry.ts';
import { type OpenStore, RegistryFile } from '../registry/registry-file.ts';
import { Hosts } from '../sessions/hosts.ts';
import { accountOf } from '../sessions/launch-options.ts';
import { Lifecycle } from '../sessions/lifecycle.ts';
import { sessionView } from '../sessions/session-view.ts';
import { Spool } from '../sessions/spool.ts';
import { StartQueue } from '../sessions/start-queue.ts';
import { Statuses } from '../sessions/statuses.ts';
import { UserEnvironment } from '../sessions/user-environment.ts';
import { ensurePrivateFolder } from '../system/files.ts';
import type { Log } from '../system/log.ts';
import { Problems } from '../system/problems.ts';
import { openDatabase } from '../system/sqlite.ts';
import { ReviewStore } from '../worktrees/changes/review-store.ts';
import { SessionMarks } from '../sessions/session-marks.ts';
import { currentView } from '../worktrees/records.ts';
import type { EngineParts } from './handlers/handler.ts';
import { showStorageProblem } from './storage-problem.ts';

interface Inputs {
  paths: HomePaths;
  log: Log;
  openStore: OpenStore;
  baseEnvironment: NodeJS.ProcessEnv;
  everyProfile(): EngineParts[];
}

/** What all profiles of a home have in common. */
export type SharedParts = Omit<Inputs, 'baseEnvironment'> &
  Pick<EngineParts, 'problems' | 'config' | 'environment' | 'history' | 'quiet'>;

export function openSharedParts({ baseEnvironment, ...inputs }: Inputs): SharedParts {
  const problems = new Problems();
  const toolNames = BUILT_IN_TOOLS.map(({ name }) => name);
  return {
    ...inputs,
    history: new History(inputs.paths.root, inputs.log, () => knownFolders(inputs.everyProfile())),
    problems,
    quiet: new Quiet(inputs.paths.root),
    environment: new UserEnvironment(baseEnvironment, problems),
    config: new ConfigFile(inputs.paths, toolNames, problems),
  };
}

/** Opens what a profile stores, and builds its parts on it. */
export function openParts(
  profile: string,
  shared: SharedParts,
  closing: AbortSignal,
): EngineParts & { database: DatabaseSync } {
  const { log, openStore, environment, config, everyProfile } = shared;
  const paths = profilePaths(shared.paths, profile);
  for (const folder of [paths.spool, paths.gauges, paths.output, paths.runtime, paths.sockets])
    ensurePrivateFolder(folder);
  const problems = new Problems(shared.problems);
  const loaded = loadRegistry(paths.registry);
  if (loaded.problem) problems.report(loaded.problem);
  const registry = new Registry(new RegistryFile(paths.registry, openStore), loaded.data);
  const database = openDatabase(paths.database, (keptAs) => {
    const message = `${paths.database} was damaged and is kept as ${keptAs}. Sessions are whole; past events are gone.`;
    problems.report({ source: 'database', file: keptAs, message });
  });
  const statuses = new Statuses(database, registry, log);
  showStorageProblem(paths.root, problems, [statuses.backlog.changed, registry.stuck]);
  const messages = new MessageStore(database);
  const services = {
    paths,
    profile,
    closing,
    log,
    messages,
    problems,
    registry,
    statuses,
    environment,
    config,
    spool: new Spool(paths.spool),
    hosts: new Hosts(paths, environment, log),
  };
  const lifecycle = new Lifecycle(services);
  const marks = new SessionMarks();
  const escalations = new Escalations(database);
  const inbox = new Inbox({ ...services, escalations }, database, shared.quiet);
  const startQueue = new StartQueue(services, lifecycle);
  return {
    ...services,
    database,
    lifecycle,
    everyProfile,
    history: shared.history,
    marks,
    inbox,
    escalations,
    quiet: shared.quiet,
    reviews: new ReviewStore(
      database,
      registry.data.sessions.map(({ id }) => id),
    ),
    startQueue,
    mailbox: new Mailbox(services, lifecycle),
    view(sessionId) {
      const record = registry.session(sessionId);
      if (!record) throw new MusterError('NOT_FOUND', 'The session has just been removed.');
      const worktree = worktreeAt(registry.data.worktrees, record.path);
      const session = sessionView(
        record,
        statuses.get(sessionId),
        messages.openFor(sessionId).filter(({ state }) => state === 'queued').length,
        worktree && currentView(worktree),
      );
      return {
        ...session,
        ...marks.get(sessionId),
        ...inbox.of(record),
        profile,
        account: accountOf(services, record),
        carriesOn: record.carriesOn ?? config.current.usage_limits.carry_on,
        queuedBy: startQueue.reason(record),
        parentPath: registry.session(record.parentId ?? '')?.path,
      };
    },
  };
}
