import { CancellationScope, condition, continueAsNew, setHandler } from '@temporalio/workflow';
import { pushStart, type TaskStep } from '../../domain/a2a/plans';
import type { Ending, TurnPlan } from '../../domain/agent/turn';
import { HOUR } from '../../domain/time/duration';
import type { InputOf } from '../../domain/workflows/inputs';
import { refreshSignal } from '../../domain/workflows/messages';
import { runSession } from '../agent/session';
import { startOnce } from '../lib/children';
import { endingOf, reasonOf } from '../lib/failures';
import { CancellableTask } from '../lib/mailbox';
import { a2aStore, pushing, step } from '../lib/proxies';
import { isHistoryLong, sleepUntil } from '../lib/timers';

/** One task of another agent: a round of work, a wait for a time, a page or the caller, and so on until it is done. */
export async function a2aTask({ id }: InputOf<'a2aTask'>): Promise<string> {
  let hasNews = false;
  setHandler(refreshSignal, () => {
    hasNews = true;
  });

  /** Also sends the caller whatever has changed. */
  async function nextStep(): Promise<TaskStep> {
    hasNews = false;
    const next = await a2aStore.nextOfTask({ id, now_ms: Date.now() });
    await Promise.all(next.pushes.map(pushStart).map(({ type, ...options }) => startOnce(type, options)));
    return next.step;
  }

  async function work(plan: TurnPlan): Promise<Ending> {
    const round = new CancellableTask(() => runSession({ plan }, 'Work on the task'));
    for (;;) {
      await condition(() => round.isOver || hasNews);
      if (round.isOver) return round.result;
      if ((await nextStep()).kind === 'over') round.cancel();
    }
  }

  try {
    for (;;) {
      const next = await nextStep();
      if (next.kind === 'over') return next.state;
      if (next.kind === 'round')
        await a2aStore.closeTaskRound({ id, turn: next.plan.turn, ending: await work(next.plan) });
      else if (next.kind === 'check') await step('Check the URL', HOUR).checkPageOfTask({ id, now_ms: Date.now() });
      else await sleepUntil(next.until, next.summary, () => hasNews);
      if (isHistoryLong()) await continueAsNew<typeof a2aTask>({ id });
    }
  } catch (error) {
    const ending = endingOf(error);
    await CancellationScope.nonCancellable(() => a2aStore.closeTaskRound({ id, ending }).then(nextStep));
    throw error;
  }
}

/** One push notification, through an outage of the caller. */
export async function a2aPush(push: InputOf<'a2aPush'>): Promise<void> {
  await pushing
    .pushTask(push)
    .catch((error: unknown) =>
      CancellationScope.nonCancellable(() => a2aStore.giveUpPush({ ...push, reason: reasonOf(error) })),
    );
}
