import { setTimeout as delay } from 'node:timers/promises';
import { MINUTE } from '../src/domain/time/duration';
import type { BelfrySubject } from './belfry';
import { family, usageOf } from './processes';
import { newTicket, OWNER } from './stage';
import { repeat, rounded } from './stats';

const ROUND_MS = 10_000;
const LEAD_MS = 8000;
/** Each leaves a reminder waiting for its tap, so these fill the worker's cache of workflows, and the server's. */
const WARM_UP = { rounds: 260, leadMs: 1000 };

export interface Soak {
  rounds: number;
  /** Before the warm-up. */
  cold_mib_by_process: number[];
  /** One a minute. */
  samples: { minute: number; mib_by_process: number[] }[];
}

/** A task, a reminder and a chat turn. All must arrive. */
async function playRound({ api, stage }: BelfrySubject, leadMs: number): Promise<void> {
  const [task, reminder] = [newTicket(), newTicket()];
  const where = { chat: `telegram:${OWNER}`, when: `in ${leadMs / 1000} seconds` };
  await Promise.all([api.followUps.create({ ...where, task }), api.followUps.create({ ...where, reminder })]);
  await Promise.all([stage.answered(task), stage.arrival(reminder)]);
  await stage.chat();
  stage.forget();
}

/** After a warm-up, a round every ten seconds, and every minute a job's run. */
export async function soak(belfry: BelfrySubject, durationMs: number): Promise<Soak> {
  const { api, service } = belfry;
  await service.start();
  const memory = (): number[] => family(service.pid).map((pid) => usageOf(pid).mib);
  const cold_mib_by_process = memory();
  await api.jobs.create({ name: 'soak', schedule: 'every 1m', prompt: 'Report', deliver: [`telegram:${OWNER}`] });
  await repeat(WARM_UP.rounds, () => playRound(belfry, WARM_UP.leadMs));

  const startedAt = Date.now();
  const samples: Soak['samples'] = [];
  let rounds = 0;
  while (Date.now() - startedAt < durationMs) {
    await playRound(belfry, LEAD_MS);
    await delay(Math.max(0, startedAt + ++rounds * ROUND_MS - Date.now()));
    if ((rounds * ROUND_MS) % MINUTE > 0) continue;
    samples.push({ minute: rounded((Date.now() - startedAt) / MINUTE), mib_by_process: memory() });
    console.log('soak', JSON.stringify(samples.at(-1)));
  }
  return { rounds, cold_mib_by_process, samples };
}
