import { version } from '../../../client/install.ts';
import type { EngineInfo } from '../../../shared/contract.ts';
import { MusterError, toErrorData } from '../../../shared/errors.ts';
import { hostOf } from '../../../shared/host.ts';
import { remotesOf } from '../../config/sections/remotes.ts';
import { findSession } from '../../registry/find-session.ts';
import { isLive } from '../../registry/records.ts';
import { listHookFolders, removeHookFolders } from '../../sessions/hook-folders.ts';
import { listTools } from '../../sessions/tool-list.ts';
import { runChecks } from '../doctor.ts';
import type { DesktopShell } from '../engine-api.ts';
import { noteShutdown } from '../last-shutdown.ts';
import type { Profiles } from '../profiles.ts';
import type { Publisher } from '../publisher.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

export interface EngineControls {
  profiles: Profiles;
  desktop?: DesktopShell;
  showProfile(name: string): void;
  /** Closes the engine once the current request is answered, and ends the process. */
  exitSoon(): void;
}

export function engineHandlers(
  parts: EngineParts,
  publisher: Publisher,
  { desktop, exitSoon, profiles, showProfile }: EngineControls,
): Handlers<Named<'engine' | 'workspace' | 'layout' | 'tool' | 'hooks' | 'problem' | 'event' | 'feedback'>> {
  const { paths, hosts, config, registry, statuses, problems, environment } = parts;

  const info = (): EngineInfo => ({
    pid: process.pid,
    mode: desktop ? 'desktop' : 'headless',
    version,
    home: paths.root,
    profile: parts.profile,
    tmuxSocket: paths.tmuxSocket,
  });

  return {
    'engine.info': info,

    // The conductors' guard does the refusing.
    'engine.mayUseFile': () => null,

    'engine.doctor': async () => ({
      ...info(),
      checks: await runChecks(parts),
      terminalHost: await hosts.kindForNewSessions(config.current),
    }),

    'feedback.prepare': async (input) =>
      (await import('../feedback.ts')).prepareFeedback(parts, info().mode, input),

    'engine.shutdown': async ({ stopSessions }) => {
      await profiles.recovered();
      if (stopSessions) await Promise.all(profiles.all().map((profile) => profile.haltAutomations()));
      const live = parts
        .everyProfile()
        .flatMap(({ registry: { data }, lifecycle }) =>
          data.sessions.filter(isLive).map(({ id, launch }) => ({ id, launch, lifecycle })),
        );
      const running = live.filter(({ launch }) => launch).length;
      if (stopSessions)
        await Promise.all(
          live.map(({ id, lifecycle }) =>
            lifecycle
              .exclusively(id, (session) => lifecycle.stop(session))
              .catch((error: unknown) => {
                // One that was being removed has stopped too.
                if (toErrorData(error).code !== 'NOT_FOUND') throw error;
              }),
          ),
        );
      noteShutdown(paths);
      exitSoon();
      return stopSessions ? { stopped: running, running: 0 } : { stopped: 0, running };
    },

    'engine.handOver': () => {
      if (desktop) desktop.show();
      else exitSoon();
      return { yielded: !desktop };
    },

    'engine.show': ({ session }) => {
      if (!desktop) throw new MusterError('INVALID_OPERATION', 'The app is not open. Run "muster open".');
      const remotes = remotesOf(config.current).map(({ name }) => name);
      const sessionId = hostOf(session, remotes) ? session : session && findSession(registry, session).id;
      showProfile(parts.profile);
      desktop.show(sessionId);
    },

    'workspace.get': () => publisher.workspace(),
    'layout.save': ({ layout }) => registry.change({ layout }),
    'problem.list': () => problems.list(),

    'tool.list': async ({ rescan, versions }) => {
      if (rescan) environment.forget();
      return listTools(parts, { versions });
    },

    'hooks.list': () => listHookFolders(parts),
    'hooks.remove': () => removeHookFolders(parts),

    'event.list': ({ after }) => statuses.events.after(after),
    'event.takeUnannounced': () => parts.inbox.takeUnannounced(),
  };
}
