import { setTimeout as delay } from 'node:timers/promises';
import type { BelfrySubject } from './belfry';
import { newTicket, OWNER } from './stage';
import { repeat, type Spread, spreadOf } from './stats';

const EACH = 3;
const LEAD_MS = 4000;

/** From /healthz turning 200 to the last send, after `kill -9` of every process. */
export interface Recovery {
  /** Reminders and tasks that fell due while Belfry was down. */
  overdue: Spread;
  /** Tasks and a chat turn that were waiting for the model, and reminders that were being sent. */
  in_flight: Spread;
}

export async function measureRecovery(belfry: BelfrySubject): Promise<Recovery> {
  // A review that hangs would take one of the model's four permits, and hold the crash up until its call times out.
  await belfry.api.settings.change({ memory: { review_every: 0 } });
  const rounds = await repeat(3, () => crashOnce(belfry));
  return { overdue: spreadOf(rounds.map(([ms]) => ms)), in_flight: spreadOf(rounds.map(([, ms]) => ms)) };
}

async function crashOnce(belfry: BelfrySubject): Promise<[overdueMs: number, inFlightMs: number]> {
  const { stage, service } = belfry;
  const plan = async (dueMs: number): Promise<{ tasks: string[]; reminders: string[] }> => {
    const [tasks, reminders] = [0, 1].map(() => Array.from({ length: EACH }, newTicket));
    await repeat(EACH, (index) => belfry.scheduleTask(OWNER + 1 + index, tasks[index], dueMs));
    await repeat(EACH, (index) => belfry.scheduleReminder(OWNER + 1 + index, reminders[index], dueMs));
    return { tasks, reminders };
  };
  stage.model.answer(() => ({ hang: true }));
  stage.telegram.intercept((method) => (method === 'sendMessage' ? { hang: true } : undefined));
  const inFlight = await plan(Date.now() + LEAD_MS);
  const turn = newTicket();
  stage.telegram.say({ from: OWNER, text: turn });
  inFlight.tasks.push(turn);
  await Promise.all([
    ...inFlight.tasks.map((ticket) => stage.model.waitFor(({ raw }) => raw.includes(ticket))),
    ...inFlight.reminders.map((ticket) => stage.telegram.waitForCall(({ params }) => params.text?.includes(ticket))),
  ]);
  const dueMs = Date.now() + LEAD_MS;
  const overdue = await plan(dueMs);

  await service.crash();
  stage.answerAtOnce();
  stage.telegram.intercept();
  await delay(dueMs - Date.now());
  await service.start();
  const readyAt = Date.now();
  const lastSend = async ({ tasks, reminders }: typeof overdue): Promise<number> => {
    const sends = [...tasks.map((each) => stage.answered(each)), ...reminders.map((each) => stage.arrival(each))];
    return Math.max(...(await Promise.all(sends))) - readyAt;
  };
  return Promise.all([lastSend(overdue), lastSend(inFlight)]);
}
