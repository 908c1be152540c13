import { z } from 'zod';
import { Job } from '../jobs/job';
import { describeJob } from '../jobs/job-text';
import { personIn } from '../people/people';
import { describeFollowUp, FollowUp } from './follow-up';

/** One of the two is null. */
export const Scheduled = z.object({
  follow_up: FollowUp.nullable(),
  job: Job.nullable().describe('If the time recurs'),
});
export type Scheduled = z.infer<typeof Scheduled>;

/** With `here`, one that goes to another chat says so. */
export function describeScheduled({ follow_up, job }: Scheduled, here?: string): string {
  if (job?.state === 'completed') return `recurring reminder "${job.name}" (${job.id}).`;
  const people = job?.deliver.flatMap((target) => personIn(target) ?? []) ?? [];
  const to = people.length > 0 ? `; to ${people.join(', ')}` : '';
  if (job) return [`recurring reminder ${describeJob(job)}${to}`, ...job.warnings].join('\n');
  const elsewhere = here && follow_up?.chat !== here ? ` (in ${follow_up?.chat})` : '';
  return follow_up ? describeFollowUp(follow_up) + elsewhere : '';
}
