import { z } from 'zod';

/** An error as OpenCode's events and its database both give it. */
export const errorSchema = z.object({
  name: z.string().default(''),
  data: z.object({ message: z.string().optional(), statusCode: z.number().optional() }).catch({}),
});

type AgentError = z.infer<typeof errorSchema>;

export const isAbort = ({ name }: AgentError): boolean => name === 'MessageAbortedError';

export function textOfError({ name, data: { message, statusCode } }: AgentError): string {
  return `${message || name}${statusCode ? ` (HTTP ${statusCode})` : ''}`;
}
