import type { StoredJob } from '../domain/jobs/job';
import { powersOf } from '../domain/jobs/powers';
import type { Store } from '../store/store';

/** A job, and every job that it starts or that reads its output, however many links away. */
export async function withDependents({ jobs }: Store, job: StoredJob): Promise<StoredJob[]> {
  const reached = new Map([[job.id, job]]);
  for (const { id } of reached.values()) for (const next of await jobs.linkedTo(id)) reached.set(next.id, next);
  return [...reached.values()];
}

/** Whoever writes a skill writes a part of the prompt of each job that names it. */
export async function entrustedWithSkill(store: Store, skill: string): Promise<StoredJob[]> {
  const users = (await store.jobs.all()).filter(({ definition }) => definition.skills.includes(skill));
  const reached = await Promise.all(users.map((job) => withDependents(store, job)));
  return users.filter((_, index) => reached[index]?.some(({ definition }) => powersOf(definition).length > 0));
}
