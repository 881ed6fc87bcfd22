import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Layout, LayoutNode, Pane, Tab } from '../../src/shared/layout.ts';
import type { Session } from '../../src/shared/session.ts';
import type { Sandbox } from '../../test/rig/sandbox.ts';
import { standInConfig } from '../stand-in/tool.ts';
import { SCHEDULED_SCENES, seedAutomations, TRIAGE_SESSION } from './automations.ts';
import { REPOS } from './repos.ts';
import { SCENES, type Scene } from './scenes.ts';

export interface DemoOptions {
  /** By default, one for each scene. Beyond that, the scenes repeat under numbered titles. */
  sessions?: number;
  /** Ends the seeding between two sessions. */
  signal?: AbortSignal;
}

function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
}

function createRepos(sandbox: Sandbox): void {
  for (const [name, files] of Object.entries(REPOS)) {
    writeFiles(join(sandbox.home, 'code', name), files);
    sandbox.project(join('code', name));
  }
}

function configure(sandbox: Sandbox): void {
  const scenes = join(sandbox.root, 'scenes.json');
  const steps = SCENES.flatMap(({ task, steps }) => (task ? [[task, steps]] : []));
  writeFileSync(scenes, JSON.stringify({ ...Object.fromEntries(steps), ...SCHEDULED_SCENES }));
  const tool = standInConfig({ programStatus: true, args: ['--scenes', scenes] });
  sandbox.writeConfig(`default_tool = "stand-in"\n\n${tool}`);
  // The system's own prompt would put the machine's name into screenshots.
  writeFileSync(join(sandbox.home, '.profile'), "PS1='\\w \\$ '\n", { flag: 'a' });
}

function sceneAt(index: number): Scene {
  const scene = SCENES[index % SCENES.length] as Scene;
  const round = Math.floor(index / SCENES.length) + 1;
  return round === 1 ? scene : { ...scene, worktree: undefined, title: `${scene.title} ${round}` };
}

/** The first pane on the left, and the others stacked beside it. */
function tabOf(id: string, name: string, sessions: Session[]): Tab {
  const panes = sessions.map((session): Pane => ({
    type: 'pane',
    id: `pane-${session.id}`,
    sessionId: session.id,
  }));
  const arrange = ([first, ...rest]: Pane[], direction: 'row' | 'column'): LayoutNode =>
    rest.length === 0
      ? (first as Pane)
      : {
          type: 'split',
          id: `${id}-${direction}`,
          direction,
          children: [first as Pane, arrange(rest, 'column')],
          sizes: [52, 48],
        };
  return { id, name, root: arrange(panes, 'row'), focusedPaneId: (panes[0] as Pane).id, zoomed: false };
}

function layoutOf(sessions: Session[]): Layout {
  const tabs = [tabOf('today', 'today', sessions.slice(0, 3))];
  const second = sessions.slice(SCENES.length - 2, SCENES.length);
  if (second.length > 0) tabs.push(tabOf('release', 'release', second));
  return { tabs, activeTabId: 'today', sidebar: { width: 280, visible: true } };
}

/**
 * Fills a sandbox with sample repositories, groups, a split layout, schedules and stand-in agents in every state.
 * Call it before the app opens. It resolves with the sessions once each has reached its state.
 */
export async function seedDemo(sandbox: Sandbox, options: DemoOptions = {}): Promise<Session[]> {
  const { sessions: count = SCENES.length, signal } = options;
  createRepos(sandbox);
  configure(sandbox);

  const sessions: Session[] = [];
  for (let index = 0; index < count; index++) {
    signal?.throwIfAborted();
    const { title, group, repo, task, shell, state, worktree } = sceneAt(index);
    const path = join(sandbox.home, 'code', repo);
    const command = shell ? 'shell' : 'stand-in';
    const { id, path: folder } = await sandbox.call('session.add', {
      title,
      group,
      path,
      command,
      task,
      assertDone: false,
      start: true,
      worktree: worktree && { branch: title.replaceAll(' ', '-') },
    });
    writeFiles(folder, worktree ?? {});
    sessions.push(await sandbox.untilState(id, state));
  }
  if (sessions.some(({ title }) => title === TRIAGE_SESSION)) await seedAutomations(sandbox);
  await sandbox.call('layout.save', { layout: layoutOf(sessions) });
  // Otherwise the app would open with a notification about all that happened before it.
  await sandbox.call('event.takeUnannounced', {});
  return sessions;
}
