import type { DryRun } from '../../domain/jobs/dry-run';
import { details, time } from '../output';

/** `prompt` is the one that the model got, if the run was executed. */
export function dryRunDetails(plan: DryRun, prompt: string | null, zone: string): string {
  const { model, provider, reasoning_effort, reasoning_source } = plan;
  return details({
    Job: plan.job_name,
    Monitor: plan.monitor,
    Script: plan.script,
    Model: model ? `${model} at ${provider}` : 'none',
    Fallbacks: plan.fallback_models.join(', '),
    'Reasoning effort': model && (reasoning_effort ? `${reasoning_effort} (${reasoning_source})` : 'not sent'),
    Gates: plan.gates,
    'Would deliver to': plan.targets.join(', ') || 'none',
    'Quiet until': time(plan.held_until, zone),
    'Would start': plan.followers,
    Warning: plan.warnings,
    Prompt: prompt ?? plan.prompt,
  });
}
