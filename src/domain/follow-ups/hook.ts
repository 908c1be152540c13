import { z } from 'zod';
import { Duration, Instant, text } from '../fields';
import { VariableName } from '../models/model';
import { cutNote, head } from '../text';

const MAX_SHOWN = 24_000;

export const HookSettings = z.strictObject({
  secret_env: VariableName.describe('The variable that holds its secret'),
  job: text(80).optional().describe('The job that a call runs. Without one, it only ends waits'),
  max_bytes: z.int().min(1).max(1_000_000).default(256_000).describe('The largest body'),
  max_per_minute: z.int().min(1).default(30).describe('Calls that are accepted in any minute'),
  duplicate_window: Duration.default('5m').describe('A call with no id repeats one with the same body in this time'),
});
export type HookSettings = z.infer<typeof HookSettings>;

export const Hook = HookSettings.extend({
  name: z.string(),
  job: z.string().nullable(),
  path: z.string().describe('Where to POST'),
  has_secret: z.boolean().describe('Until its variable is set, every call is refused'),
  waiting: z.array(z.string()).describe('The follow-ups that wait for it'),
  last_called_at: Instant.nullable(),
});
export type Hook = z.infer<typeof Hook>;

export const HookReceipt = z.object({
  id: z.string(),
  duplicate: z.boolean().describe('True if it repeats an earlier call, whose receipt this is'),
  run_id: z.string().nullable(),
  follow_ups: z.array(z.string()).describe('Those whose wait it ended'),
});
export type HookReceipt = z.infer<typeof HookReceipt>;

/** The part of a body that is kept, and that a model reads. */
export const bodyForModel = (body: string): string => head(body, MAX_SHOWN) + cutNote(body, MAX_SHOWN);
