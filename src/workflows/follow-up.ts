import { allHandlersFinished, CancellationScope, condition, continueAsNew, isCancellation } from '@temporalio/workflow';
import type { FollowUpPlan } from '../domain/follow-ups/follow-up';
import type { Ending } from '../domain/turns/turn';
import { Appointment, type Progress } from './appointment';
import { deliver } from './deliver';
import { acknowledged } from './mailbox';
import { store } from './proxies';
import { remind } from './remind';
import { runSession } from './session';
import { watch } from './watch';

/** One promise: wait until it is due and its condition holds, do the task if it is one, and tell the user. */
export async function followUp(plan: FollowUpPlan, carried?: Progress): Promise<void> {
  const { id } = plan;
  const appointment = new Appointment(id, carried);
  const { progress } = appointment;
  progress.due ??= await acknowledged(store.saveFollowUp(plan));

  try {
    while (progress.due) {
      if (appointment.shouldContinueAsNew) await continueAsNew<typeof followUp>(plan, progress);
      await appointment.wait();
      if (progress.due) await keep(plan, appointment);
    }
  } catch (error) {
    if (isCancellation(error)) await CancellationScope.nonCancellable(() => store.cancelFollowUp({ id }));
    throw error;
  }
  appointment.close('is over');
  await condition(allHandlersFinished);
}

async function keep(plan: FollowUpPlan, appointment: Appointment): Promise<void> {
  const { id, kind, until } = plan;
  if (until && appointment.progress.sends === 0) {
    const sighting = await watch(plan, until, appointment);
    if (sighting.kind === 'not-yet') return;
    if (sighting.kind === 'failed') return finish(id, appointment, sighting);
  }
  if (kind === 'reminder') return remind(id, appointment);
  const turn = await store.openTask({ id });
  const ending = await appointment.attend(() => runSession({ plan: turn }, 'Do the task'));
  if (ending) await finish(id, appointment, ending);
}

async function finish(id: string, appointment: Appointment, ending: Ending): Promise<void> {
  appointment.close('has already run');
  appointment.progress.due = null;
  const deliveries = await store.reportFollowUp({ id, ending });
  await Promise.all(deliveries.map(deliver));
  await store.closeFollowUp({ id });
}
