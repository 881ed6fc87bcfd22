import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const SHARED_ID = '5b32677d-45ff-4a42-9397-e3b62ade2111';

/** Records as Claude Code writes them, with the user and the agent speaking in turn. */
export function claudeRecords(texts: string[], cwd = '~/app') {
  const uuid = (index: number) => `00000000-0000-4000-8000-${String(index).padStart(12, '0')}`;
  return texts.map((text, index) => ({
    parentUuid: index === 0 ? null : uuid(index - 1),
    uuid: uuid(index),
    isSidechain: false,
    timestamp: new Date(Date.UTC(2026, 9, 2, 9, 0, index)).toISOString(),
    cwd,
    ...(index % 2 === 0
      ? { type: 'user', message: { role: 'user', content: text } }
      : {
          type: 'assistant',
          message: {
            id: `msg_${index}`,
            role: 'assistant',
            model: 'claude-opus-4-5',
            content: [{ type: 'text', text }],
          },
        }),
  }));
}

/** A share file as agent-deck's script writes it. */
export function deckShare(changes: object = {}) {
  return {
    version: '1.0',
    exported_at: '2026-10-02T09:30:00Z',
    exported_by: 'dev',
    session: { id: SHARED_ID, title: 'Login bug', original_project: '/home/dev/app' },
    context: { summary: '', modified_files: [] },
    messages: claudeRecords(['Why does the login fail?', 'The cookie expires too early.']),
    stats: { total_messages: 2, user_messages: 1, assistant_messages: 1 },
    ...changes,
  };
}

export function writeShare(folder: string, content: object | string | Buffer, name = 'share.json'): string {
  const path = join(folder, name);
  writeFileSync(
    path,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
  );
  return path;
}
