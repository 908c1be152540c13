// The disk that a month of ordinary use takes. The work is done at once, so nothing is old enough to be pruned.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../test/support/waiting';
import type { BelfrySubject } from './belfry';
import { sum } from './processes';
import { newTicket, OWNER } from './stage';
import { repeat } from './stats';

const DAYS = 30;
export const EACH_DAY = { turns: 20, reminders: 5, tasks: 2, runs: 2 };
const ANSWER = 'An answer of some length, as a model would give it. '.repeat(10);

export interface Month {
  store_bytes: number;
  temporal_bytes: number;
}

export async function measureMonth(belfry: BelfrySubject, home: string): Promise<Month> {
  const { api, stage, service, addJob, scheduleReminder, scheduleTask } = belfry;
  stage.answerAtOnce(ANSWER);
  await service.start();
  await addJob('brief');
  await repeat(DAYS, async () => {
    await repeat(EACH_DAY.turns, () => stage.chat());
    const [reminders, tasks] = [EACH_DAY.reminders, EACH_DAY.tasks].map((length) => Array.from({ length }, newTicket));
    await Promise.all([
      ...reminders.map((ticket) =>
        scheduleReminder(OWNER, ticket, Date.now() + 2000).then(() => stage.arrival(ticket)),
      ),
      ...tasks.map((ticket) => scheduleTask(OWNER, ticket, Date.now() + 2000).then(() => stage.answered(ticket))),
    ]);
    await repeat(EACH_DAY.runs, async () => {
      const { id } = await api.jobs.run('brief');
      await until(async () => (await api.runs.get(id)).deliveries[0]?.status === 'delivered');
    });
    stage.forget();
  });
  await service.stop();
  const sizeOf = (name: string): number =>
    sum(
      [name, `${name}-wal`]
        .map((file) => join(home, file))
        .filter(existsSync)
        .map((file) => statSync(file).size),
    );
  return { store_bytes: sizeOf('belfry.db'), temporal_bytes: sizeOf('temporal.db') };
}
