import type { Family, Verb } from './verb.ts';
import { account, switchAccount } from './verbs/account.ts';
import { add } from './verbs/add.ts';
import { adoptAgent } from './verbs/agent/adopt.ts';
import { agentBranch } from './verbs/agent/branch.ts';
import { findAgents } from './verbs/agent/find.ts';
import { killAgent } from './verbs/agent/kill.ts';
import { notifyAgent } from './verbs/agent/notify.ts';
import { watchAgent } from './verbs/agent/watch.ts';
import { automation } from './verbs/automation.ts';
import { changes } from './verbs/changes.ts';
import { chat } from './verbs/chat.ts';
import { completion } from './verbs/completion.ts';
import { conductorFamily } from './verbs/conductor/family.ts';
import { configFamily } from './verbs/config/config.ts';
import { presetFamily, promptFamily } from './verbs/config/saved.ts';
import { doctor } from './verbs/doctor.ts';
import { escalate } from './verbs/escalate.ts';
import { events } from './verbs/events.ts';
import { goal } from './verbs/goal/family.ts';
import { feedback } from './verbs/feedback.ts';
import { changeGroup, moveSession, reorderGroup } from './verbs/group/arrange.ts';
import { createGroup, deleteGroup, renameGroup, updateGroup } from './verbs/group/edit.ts';
import { listGroups, showGroup } from './verbs/group/read.ts';
import { hooksStatus, removeHooks } from './verbs/hooks.ts';
import { importAgentDeck } from './verbs/import.ts';
import { improve } from './verbs/improve.ts';
import { inbox } from './verbs/inbox/family.ts';
import { consult, launch } from './verbs/launch.ts';
import { list } from './verbs/list.ts';
import { mcpServer } from './verbs/mcp-server.ts';
import { mcp } from './verbs/mcp/family.ts';
import { agents } from './verbs/messages/agents.ts';
import { cancelQueued, listQueue } from './verbs/messages/queue.ts';
import { ask, broadcast, send } from './verbs/messages/send.ts';
import { open } from './verbs/open.ts';
import { createProfile, defaultProfile, deleteProfile, listProfiles } from './verbs/profile.ts';
import { remote } from './verbs/remote/family.ts';
import { remove } from './verbs/remove.ts';
import { rename } from './verbs/rename.ts';
import { serve } from './verbs/serve.ts';
import { answer, approve, deny, press } from './verbs/session/answer.ts';
import { explain } from './verbs/session/explain.ts';
import { archive, fork, restart, start, stop, unarchive } from './verbs/session/lifecycle.ts';
import { attach } from './verbs/session/attach.ts';
import { children } from './verbs/session/children.ts';
import { context } from './verbs/session/context.ts';
import { current, setParent, unsetParent } from './verbs/session/family.ts';
import { output } from './verbs/session/output.ts';
import { read } from './verbs/session/read.ts';
import { resume, search } from './verbs/session/search.ts';
import { set } from './verbs/session/set.ts';
import { exportSession, importSession } from './verbs/session/share.ts';
import { show } from './verbs/session/show.ts';
import { schedule } from './verbs/schedule.ts';
import { shutdown } from './verbs/shutdown.ts';
import { skill } from './verbs/skill/skills.ts';
import { status } from './verbs/status.ts';
import { usage } from './verbs/usage.ts';
import { verify } from './verbs/verify.ts';
import { wait } from './verbs/wait.ts';
import { watcher } from './verbs/watcher/family.ts';
import { worktreeConflicts } from './verbs/worktree/conflicts.ts';
import { cleanUpWorktrees, finishWorktree, removeWorktree } from './verbs/worktree/end.ts';
import { purgeWorktrees } from './verbs/worktree/purge.ts';
import { listWorktrees, worktreeInfo } from './verbs/worktree/read.ts';
import { restoreWorktree } from './verbs/worktree/restore.ts';
import { trustScripts } from './verbs/worktree/scripts.ts';

/** Every command. It feeds the parser, the help and docs/cli.md. */
export const commandTable: (Verb | Family)[] = [
  add,
  launch,
  list,
  status,
  inbox,
  escalate,
  open,
  rename,
  remove,
  agents,
  ask,
  consult,
  verify,
  goal,
  broadcast,
  wait,
  events,
  usage,
  { name: 'queue', summary: 'See and cancel the messages that wait', verbs: [listQueue, cancelQueued] },
  {
    name: 'session',
    summary: 'Start, stop and inspect sessions',
    verbs: [
      start,
      stop,
      restart,
      fork,
      attach,
      send,
      show,
      current,
      children,
      set,
      setParent,
      unsetParent,
      switchAccount,
      output,
      search,
      read,
      resume,
      context,
      explain,
      exportSession,
      importSession,
      approve,
      deny,
      answer,
      press,
      archive,
      unarchive,
      remove,
    ],
  },
  {
    name: 'group',
    summary: 'Arrange sessions in nested groups',
    verbs: [
      listGroups,
      showGroup,
      createGroup,
      updateGroup,
      renameGroup,
      moveSession,
      changeGroup,
      reorderGroup,
      deleteGroup,
    ],
  },
  {
    name: 'worktree',
    aliases: ['wt'],
    summary: 'Inspect, finish, remove and restore git worktrees',
    verbs: [
      listWorktrees,
      worktreeInfo,
      worktreeConflicts,
      finishWorktree,
      removeWorktree,
      cleanUpWorktrees,
      restoreWorktree,
      purgeWorktrees,
      trustScripts,
    ],
  },
  changes,
  automation,
  schedule,
  conductorFamily,
  watcher,
  improve,
  chat,
  skill,
  account,
  {
    name: 'hooks',
    summary: "Show or remove what Muster keeps among an agent's files",
    verbs: [hooksStatus, removeHooks],
  },
  {
    name: 'agent',
    summary: 'Find, watch, end and adopt running agents, whoever started them',
    verbs: [findAgents, watchAgent, agentBranch, notifyAgent, killAgent, adoptAgent],
  },
  {
    name: 'profile',
    summary: 'Keep separate sets of sessions, such as work and home',
    verbs: [listProfiles, createProfile, deleteProfile, defaultProfile],
  },
  remote,
  { name: 'import', summary: 'Move over from another session manager', verbs: [importAgentDeck] },
  mcp,
  configFamily,
  promptFamily,
  presetFamily,
  mcpServer,
  serve,
  shutdown,
  doctor,
  feedback,
  completion(() => commandTable),
];

export const FIRST_STEPS = [
  'muster add ~/code/api -t api -c claude',
  'muster session start api -m "Fix the failing tests"',
  'muster status -v',
];
