import { z } from 'zod';
import { ScriptMode } from '../costs/advice';
import { Instant } from '../fields';
import type { JobDefinition } from './job';

export const NewConversion = z.strictObject({
  mode: ScriptMode.optional().describe('Default: what the advice says. Given, it overrules advice to leave the job'),
});
export type NewConversion = z.infer<typeof NewConversion>;

export const Conversion = z.object({
  id: z.string(),
  job_id: z.string(),
  status: z
    .enum(['drafting', 'drafted', 'trying', 'converted', 'failed', 'undone'])
    .describe('Nothing is written or run until a drafted one is agreed to'),
  mode: ScriptMode,
  script: z.string().nullable().describe("The name that it gets in the home's scripts/"),
  source: z.string().nullable().describe('The script, as the model drafted it'),
  output: z.string().nullable().describe('Of the trial'),
  error: z.string().nullable(),
  created_at: Instant,
});
export type Conversion = z.infer<typeof Conversion>;

/** The fields of a job that a conversion changes, and that an undo puts back. */
export type Work = Pick<JobDefinition, 'prompt' | 'script' | 'no_agent' | 'tools'>;

export interface StoredConversion extends Conversion {
  /** The job's work when the draft was asked for. */
  definition: Work;
}
