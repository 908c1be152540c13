import { z } from 'zod';

export const ScriptMode = z.enum(['script-only', 'script-plus-call']);
export type ScriptMode = z.infer<typeof ScriptMode>;

export const Advice = z.object({
  job_id: z.string(),
  job_name: z.string(),
  mode: ScriptMode.nullable().describe('What the job should become. Null: leave it alone'),
  evidence: z.array(z.string()).describe('Why, or why not'),
  runs: z.int().describe('How many runs were read'),
  tokens_per_run: z.int(),
  runs_per_month: z.int().describe('In the next 30 days, less the share that gates have been skipping'),
  saved_tokens_per_month: z.int(),
});
export type Advice = z.infer<typeof Advice>;

/** A run that succeeded with the model's help. */
export interface RecordedRun {
  script_output: string | null;
  calls: { name: string; arguments: string; result: string }[];
  answer: string;
  /** Without reasoning. */
  answer_tokens: number;
  total_tokens: number;
  /** Of the call that wrote the answer, which is about what "script plus one call" still costs. */
  last_call_tokens: number;
}
