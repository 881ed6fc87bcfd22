import { z } from 'zod';

export interface Pane {
  type: 'pane';
  id: string;
  /** Null while the pane is empty. */
  sessionId: string | null;
}

export interface Split {
  type: 'split';
  id: string;
  direction: 'row' | 'column';
  children: LayoutNode[];
  /** Each child's share, in percent. */
  sizes: number[];
}

export type LayoutNode = Pane | Split;

const nodeSchema: z.ZodType<LayoutNode> = z.lazy(() =>
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('pane'), id: z.string(), sessionId: z.string().nullable() }),
    z.object({
      type: z.literal('split'),
      id: z.string(),
      direction: z.enum(['row', 'column']),
      children: z.array(nodeSchema).min(2),
      sizes: z.array(z.number()),
    }),
  ]),
);

const tabSchema = z.object({
  id: z.string(),
  /** Set once the user names the tab. */
  name: z.string().optional(),
  root: nodeSchema,
  focusedPaneId: z.string(),
  zoomed: z.boolean(),
});

export const layoutSchema = z.object({
  tabs: z.array(tabSchema),
  activeTabId: z.string().nullable(),
  sidebar: z.object({
    width: z.number(),
    visible: z.boolean(),
    /** The sessions whose children are hidden. */
    folded: z.array(z.string()).optional(),
  }),
  /** The Changes panel, once it has been opened. */
  changes: z
    .object({
      width: z.number(),
      visible: z.boolean(),
      split: z.boolean(),
      scope: z.enum(['base', 'uncommitted']),
    })
    .optional(),
});

export type Tab = z.infer<typeof tabSchema>;
export type Layout = z.infer<typeof layoutSchema>;
