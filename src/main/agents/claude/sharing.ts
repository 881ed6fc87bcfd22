import { join } from 'node:path';
import { z } from 'zod';
import type { Sharing } from '../transcript/sharing.ts';
import { projectFolder } from './project-folder.ts';
import { select } from './select-records.ts';
import {
  type Block,
  blocksOf,
  type ClaudeRecord,
  type Content,
  contentOf,
  withContent,
} from './shared-records.ts';
import { entriesOf } from './transcript.ts';

const EDITING_TOOL = /^(Edit|MultiEdit|Write|NotebookEdit)$/;

type Change = <Value>(value: Value) => Value;

function rewriteBlock(block: Block, change: Change): Block {
  switch (block.type) {
    case 'text':
      return { ...block, text: change(block.text) };
    case 'thinking':
      return { ...block, thinking: change(block.thinking) };
    case 'tool_use':
      return { ...block, input: change(block.input) };
    case 'tool_result':
      return { ...block, content: rewriteContent(block.content, change) } as Block;
    default:
      return block;
  }
}

function rewriteContent(content: Content, change: Change): Content {
  return typeof content === 'string' ? change(content) : content.map((block) => rewriteBlock(block, change));
}

export const sharing: Sharing<ClaudeRecord> = {
  select,
  entriesOf,
  rewrite: (record, change) => ({
    ...withContent(record, rewriteContent(contentOf(record), change)),
    cwd: change(record.cwd),
  }),
  modifiedFiles(records) {
    const paths = records
      .flatMap(blocksOf)
      .map((block) =>
        block.type === 'tool_use' && EDITING_TOOL.test(block.name)
          ? (block.input.file_path ?? block.input.notebook_path)
          : undefined,
      );
    return [...new Set(paths.filter((path) => typeof path === 'string'))].sort();
  },
  isId: (id) => z.guid().safeParse(id).success,
  transcriptFor: (records, { id, cwd, folder }) => ({
    path: join(projectFolder(folder, cwd), `${id}.jsonl`),
    text: records.map((record) => `${JSON.stringify({ ...record, sessionId: id, cwd })}\n`).join(''),
  }),
};
