import { z } from 'zod';

export const Switches = z.object({
  internet: z.enum(['on', 'off']),
  /** `private` reads memory and writes none. */
  memory: z.enum(['on', 'private', 'off']),
});
export type Switches = z.infer<typeof Switches>;

export const ALL_ON: Switches = { internet: 'on', memory: 'on' };

/** What work inherits when it is made outside any chat: it follows the settings. */
export const NOTHING_INHERITED = { model: null, provider: null, switches: ALL_ON };
