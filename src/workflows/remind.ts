import { CancellationScope, condition, setHandler } from '@temporalio/workflow';
import type { Choice } from '../domain/deliveries/prompt';
import type { Appointment } from './appointment';
import { deliver, startDelivery } from './deliver';
import { tapSignal } from './messages';
import { change, store } from './proxies';

/** One send of a reminder. Its buttons work until one is tapped, the next send is due, or they expire. */
export async function remind(id: string, appointment: Appointment): Promise<void> {
  const { progress } = appointment;
  const send = { id, number: ++progress.sends };
  const { prompt, deliveries, timeout_ms } = await store.openReminder(send);
  let choice: Choice | undefined;
  setHandler(tapSignal, (tap) => {
    if (tap.prompt === prompt) choice ??= tap.choice;
  });
  const tapped = (): boolean => choice !== undefined;

  try {
    const [arrived] = await Promise.all(deliveries.map(deliver));
    progress.due = await store.closeReminder({ ...send, now_ms: Date.now() });
    if (progress.due) await appointment.wait(tapped);
    else if (arrived) await waitForTap(appointment, tapped, timeout_ms);
  } finally {
    await CancellationScope.nonCancellable(async () => {
      const { settleReminder } = choice ? change('Take the tap') : store;
      const { due, edit } = await settleReminder({ ...send, choice, now_ms: Date.now() });
      if (choice) progress.due = due;
      if (edit) await startDelivery(edit);
    });
  }
}

async function waitForTap(appointment: Appointment, tapped: () => boolean, timeoutMs: number): Promise<void> {
  const woken = (): boolean => tapped() || appointment.hasMail();
  while (!tapped() && (await condition(woken, timeoutMs, { summary: 'Wait for Done or Snooze' })))
    await appointment.serve();
}
