import { z } from 'zod';

export const CommandInfo = z.object({
  name: z.string(),
  usage: z.string().nullable().describe('What may follow the name'),
  description: z.string(),
});
export type CommandInfo = z.infer<typeof CommandInfo>;
