import type { ReactNode } from 'react';
import { AgentDeckDialog } from '../agent-deck/import-dialog.tsx';
import { ContextMenu } from '../commands/context-menu.tsx';
import { Palette } from '../commands/palette.tsx';
import { ShortcutsSheet } from '../commands/shortcuts-sheet.tsx';
import { DoctorDialog } from '../feedback/doctor-dialog.tsx';
import { FeedbackDialog } from '../feedback/feedback-dialog.tsx';
import { ImportServersDialog } from '../mcp/import-dialog.tsx';
import { ServerDialog } from '../mcp/server-dialog.tsx';
import { SessionServersDialog } from '../mcp/session-dialog.tsx';
import { MessageDialog } from '../messages/message-dialog.tsx';
import { QueueDialog } from '../messages/queue-dialog.tsx';
import { NewSessionDialog } from '../new-session/new-session-dialog.tsx';
import { QuestionDialog } from '../questions/question-dialog.tsx';
import { EditSessionDialog } from '../sessions/edit-dialog.tsx';
import { ExplainDialog } from '../sessions/explain-dialog.tsx';
import { ExportDialog } from '../sharing/export-dialog.tsx';
import { ImportShareDialog } from '../sharing/import-dialog.tsx';
import { GroupFolderDialog } from '../sidebar/group-folder-dialog.tsx';
import { GroupPicker } from '../sidebar/group-picker.tsx';
import { SkillsDialog } from '../skills/skills-dialog.tsx';
import { CleanupDialog } from '../worktrees/cleanup-dialog.tsx';
import { FinishDialog } from '../worktrees/finish-dialog.tsx';
import { ForkDialog } from '../worktrees/fork-dialog.tsx';
import { RemoveDialog } from '../worktrees/remove-dialog.tsx';
import { RestorePicker } from '../worktrees/restore-picker.tsx';
import { ConfirmDialog } from './confirm-dialog.tsx';
import { Picker } from './picker.tsx';
import { useOverlay } from './store.ts';

export function OverlayView(): ReactNode {
  const overlay = useOverlay();
  switch (overlay?.kind) {
    case 'palette':
      return <Palette {...overlay} />;
    case 'shortcuts':
      return <ShortcutsSheet />;
    case 'feedback':
      return <FeedbackDialog />;
    case 'doctor':
      return <DoctorDialog />;
    case 'edit-session':
      return <EditSessionDialog key={overlay.session.id} session={overlay.session} />;
    case 'explain':
      return <ExplainDialog {...overlay} />;
    case 'group-folder':
      return <GroupFolderDialog key={overlay.group} {...overlay} />;
    case 'clean-worktrees':
      return <CleanupDialog />;
    case 'new-session':
      return <NewSessionDialog {...overlay} />;
    case 'pick-group':
      return <GroupPicker {...overlay} />;
    case 'pick':
      return <Picker key={overlay.title} {...overlay} />;
    case 'message':
      return <MessageDialog {...overlay} />;
    case 'queue':
      return <QueueDialog {...overlay} />;
    case 'mcps':
      return <SessionServersDialog key={overlay.sessionId} {...overlay} />;
    case 'mcp-server':
      return <ServerDialog {...overlay} />;
    case 'mcp-import':
      return <ImportServersDialog />;
    case 'dialog':
      return overlay.content;
    case 'confirm':
      return <ConfirmDialog {...overlay} />;
    case 'question':
      return <QuestionDialog {...overlay} />;
    case 'fork-worktree':
      return <ForkDialog key={overlay.session.id} session={overlay.session} />;
    case 'finish-worktree':
      return <FinishDialog key={overlay.session.id} session={overlay.session} />;
    case 'remove-worktree':
      return <RemoveDialog key={overlay.session.id} session={overlay.session} />;
    case 'export':
      return <ExportDialog key={overlay.session.id} session={overlay.session} />;
    case 'import-share':
      return <ImportShareDialog key={overlay.file} file={overlay.file} />;
    case 'import-agent-deck':
      return <AgentDeckDialog />;
    case 'skills':
      return <SkillsDialog key={overlay.session.id} session={overlay.session} />;
    case 'restore-worktree':
      return <RestorePicker {...overlay} />;
    case 'menu':
      return <ContextMenu key={`${overlay.x} ${overlay.y}`} {...overlay} />;
    default:
      return null;
  }
}
