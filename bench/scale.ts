// Whether a burst takes time in proportion to its size, and what it does to a reminder.
import { setTimeout as delay } from 'node:timers/promises';
import type { BelfrySubject } from './belfry';
import { promise } from './measures';
import { newTicket, OWNER } from './stage';
import { repeat, type Spread, spreadOf } from './stats';

/** After the tasks fall due. */
const REMINDERS_AT_MS = [100, 1000, 3000, 10_000, 30_000];

export interface Scale {
  hundred_ms: number;
  thousand_ms: number;
  reminder: Spread;
}

export async function measureScale(belfry: BelfrySubject): Promise<Scale> {
  const { stage, service, scheduleTask: schedule, scheduleReminder } = belfry;
  async function burst(count: number, remindersAtMs: number[] = []): Promise<[lastMs: number, reminders: number[]]> {
    const arrival = (ticket: string): Promise<number> => stage.answered(ticket);
    const { dueMs, lateness } = await promise({ count, leadMs: 5000 + count * 80, gapMs: 0, schedule, arrival });
    const tickets = remindersAtMs.map(newTicket);
    await repeat(tickets.length, (index) => scheduleReminder(OWNER, tickets[index], dueMs + remindersAtMs[index]));
    await delay(dueMs - Date.now());
    const reminders = await repeat(
      tickets.length,
      async (index) => (await stage.arrival(tickets[index])) - dueMs - remindersAtMs[index],
    );
    return [Math.max(...(await Promise.all(lateness))), reminders];
  }
  await service.start();
  await stage.chat();
  const [hundred_ms] = await burst(100);
  const [thousand_ms, reminders] = await burst(1000, REMINDERS_AT_MS);
  return { hundred_ms, thousand_ms, reminder: spreadOf(reminders) };
}
