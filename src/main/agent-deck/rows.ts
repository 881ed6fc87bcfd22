import { z } from 'zod';
import { variables } from '../../shared/contract/fields.ts';
import { parseJson } from '../system/files.ts';

// Old databases lack the later columns, and sessions.json has other names for some. What is absent reads as unset.

const text = z.string().catch('');
const number = z.coerce.number().catch(0);
const flag = z.coerce.boolean().catch(false);
const table = z.record(z.string(), z.unknown());
/** Unix seconds in a database, and RFC 3339 in sessions.json. */
const time = z
  .union([z.number().transform((seconds) => seconds * 1000), z.string().transform(Date.parse)])
  .transform((milliseconds) => (milliseconds > 0 && milliseconds < 8e15 ? milliseconds : undefined))
  .catch(undefined);

export const instanceSchema = z.preprocess(
  (row) => {
    const fields = table.safeParse(row).data ?? {};
    const stored = typeof fields.tool_data === 'string' ? parseJson(fields.tool_data || '{}') : fields;
    return {
      sort_order: fields.order,
      ...fields,
      data: stored ?? undefined,
      isDamaged: !table.safeParse(stored).success,
    };
  },
  z.object({
    id: text,
    title: text,
    project_path: text,
    group_path: text,
    sort_order: number,
    command: text,
    wrapper: text,
    tool: text,
    tmux_session: text,
    tmux_socket_name: text,
    created_at: time,
    archived_at: time,
    parent_session_id: text,
    is_conductor: flag,
    no_transition_notify: flag,
    worktree_branch: text,
    account: text,
    pin: z.enum(['top', 'bottom']).optional().catch(undefined),
    data: table.catch({}),
    isDamaged: z.boolean(),
  }),
);

export const groupSchema = z.preprocess(
  (row) => ({ sort_order: table.safeParse(row).data?.order, ...table.safeParse(row).data }),
  z.object({
    path: text,
    expanded: flag,
    sort_order: number,
    default_path: text,
    max_concurrent: z.int().catch(0),
  }),
);

const strings = z.array(z.string()).catch([]);

/** What a session's `tool_data` holds for every tool. */
export const toolDataSchema = z.object({
  notes: text,
  extra_args: strings,
  tool_options: z.object({ options: table }).optional().catch(undefined),
  ssh_host: text,
  sandbox: z.object({ enabled: flag }).optional().catch(undefined),
  sandbox_container: text,
});

export type Instance = z.output<typeof instanceSchema> & { conductor?: DeckConductor };
export type DeckGroup = z.output<typeof groupSchema>;

export interface DeckProfile {
  name: string;
  instances: Instance[];
  groups: DeckGroup[];
  watchers: { name: string; type?: string }[];
}

/** A conductor's meta.json. */
export const metaSchema = z.object({
  agent: text,
  profile: text,
  description: text,
  heartbeat_enabled: z.boolean().catch(true),
  heartbeat_interval: z.number().catch(0),
  env: variables.optional().catch(undefined),
  env_file: text,
});

export interface DeckConductor {
  name: string;
  /** Holds its folder, and the files that all conductors share. */
  root: string;
  meta: z.output<typeof metaSchema>;
}
