import { z } from 'zod';

const WEEK_MINUTES = 7 * 24 * 60;

/** The keys of `[conductor]`, which `[conductors.NAME]` may set for one. */
export const conductorSettings = z.object({
  /** In minutes; 0 is no heartbeat. */
  heartbeat_interval: z
    .number()
    .max(WEEK_MINUTES)
    .refine((minutes) => minutes <= 0 || minutes >= 1 / 60, 'must be 0, or at least a second')
    // In agent-deck a negative one means the default.
    .transform((minutes) => (minutes < 0 ? undefined : minutes))
    .optional(),
  workers_ask_first: z.boolean().optional(),
  prompts_any_session: z.boolean().optional(),
});

export type ConductorSettings = z.output<typeof conductorSettings>;

export function settingsOfConductor(
  config: { conductor: ConductorSettings; conductors: Record<string, ConductorSettings | undefined> },
  name: string,
): { heartbeatMs: number; workersAskFirst: boolean; promptsAnySession: boolean } {
  const [own, general] = [config.conductors[name], config.conductor];
  return {
    heartbeatMs: Math.round((own?.heartbeat_interval ?? general.heartbeat_interval ?? 15) * 60_000),
    workersAskFirst: own?.workers_ask_first ?? general.workers_ask_first ?? true,
    promptsAnySession: own?.prompts_any_session ?? general.prompts_any_session ?? false,
  };
}
