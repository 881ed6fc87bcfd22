import type { Selection } from '../transcript/sharing.ts';
import {
  blocksOf,
  type Block,
  type ClaudeRecord,
  type Content,
  contentOf,
  link,
  recordSchema,
  withContent,
} from './shared-records.ts';

type Compaction = Extract<ClaudeRecord, { type: 'system' }>['compactMetadata'];

/** History is the chain of parents, so each record that stays is linked past those that go. */
class Chain {
  readonly records: ClaudeRecord[] = [];
  /** For each record: itself or the nearest above it that stays, and how many stay before it. */
  readonly #places = new Map<string, { standsFor: string | null; index: number }>();

  add(
    { uuid, parentUuid: written }: Pick<ClaudeRecord, 'uuid' | 'parentUuid'>,
    record: ClaudeRecord | undefined,
  ): void {
    if (this.#places.has(uuid)) return;
    const previous = this.records.at(-1);
    const parent = written === null ? { standsFor: null } : this.#places.get(written);
    const parentUuid = parent ? parent.standsFor : (previous?.uuid ?? null);
    const index = this.records.length;
    if (record) {
      // Claude Code resumes from the newest record, so one without a time takes that of the one before.
      const timestamp = record.timestamp ?? previous?.timestamp ?? new Date(0).toISOString();
      const linked = { ...record, parentUuid, timestamp };
      this.records.push(
        linked.type === 'system'
          ? { ...linked, compactMetadata: this.#relinked(linked.compactMetadata) }
          : linked,
      );
    }
    this.#places.set(uuid, { standsFor: record ? uuid : parentUuid, index });
  }

  #relinked({ preservedSegment: segment, preservedMessages: messages, ...rest }: Compaction): Compaction {
    const first = this.#places.get(segment?.headUuid ?? '')?.index ?? Infinity;
    const tailUuid = this.#places.get(segment?.tailUuid ?? '')?.standsFor;
    const last = this.#places.get(tailUuid ?? '')?.index ?? -1;
    const headUuid = first <= last && this.records[first]?.uuid;
    const uuids = messages?.uuids.filter((uuid) => this.#places.get(uuid)?.standsFor === uuid) ?? [];
    return {
      ...rest,
      preservedSegment: segment && headUuid && tailUuid ? { ...segment, headUuid, tailUuid } : undefined,
      preservedMessages: messages && uuids.length > 0 ? { ...messages, uuids } : undefined,
    };
  }
}

export function select(
  source: Iterable<unknown>,
  selection: Selection,
): { records: ClaudeRecord[]; mediaLeftOut: number } {
  const nodes = Array.from(source).flatMap((json) => {
    const node = link.safeParse(json).data;
    return node ? { ...node, record: recordSchema.safeParse(json).data } : [];
  });
  const answered = new Set(
    nodes
      .flatMap(({ record }) => (record ? blocksOf(record) : []))
      .flatMap((item) => (item.type === 'tool_result' ? item.tool_use_id : [])),
  );
  let mediaLeftOut = 0;

  function selected(all: Content): Content {
    if (typeof all === 'string') return all;
    return all.flatMap((item): Block | Block[] => {
      if (item.type === 'thinking') return selection.thinking ? item : [];
      // A call without a result is one that a resume might take up.
      if (item.type === 'tool_use') return answered.has(item.id) ? item : [];
      if (item.type === 'tool_result') return { ...item, content: selected(item.content) } as Block;
      if (item.type === 'text' || selection.media) return item;
      mediaLeftOut++;
      return { type: 'text', text: `[${item.type} left out]` };
    });
  }

  const chain = new Chain();
  for (const { record, ...node } of nodes) {
    const kept = record && selected(contentOf(record));
    const isKept = record && kept !== undefined && (kept.length > 0 || record.type === 'system');
    chain.add(node, isKept ? withContent(record, kept) : undefined);
  }
  return { records: chain.records, mediaLeftOut };
}
