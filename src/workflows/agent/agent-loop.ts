import { patched } from '@temporalio/workflow';
import { type Ending, NO_MODEL, type TurnPlan } from '../../domain/agent/turn';
import type { News } from '../../domain/background/work';
import type { QuestionRef } from '../../domain/deliveries/question';
import { StartedWork } from '../background/started-work';
import { endingOf } from '../lib/failures';
import { turnStore } from '../lib/proxies';
import { Steps, type WhileParked } from './steps';

const MAX_REPEATS = 3;
const MAX_TOOL_CALLS = 500;

export interface Surroundings<Aside = never> {
  /** Resolves once the question's outcome is stored. */
  askOwner(question: QuestionRef): Promise<unknown>;
  /** The moment at which words may join the turn. */
  beforeStep?(): Promise<void>;
  whileParked?: WhileParked;
  work?: StartedWork;
  /** Returns when some of that work may have ended. If it gives something, the turn makes way with that. */
  awaitWork?(): Promise<Aside | undefined>;
}

const failed = (reason: string): Ending => ({ kind: 'failed', reason });

/** Only repeats with nothing new between them count: the same check may follow three different edits. */
function goesInCircles(results: string[]): boolean {
  const repeatsIn = (some: string[]): number => some.filter((each) => each === results.at(-1)).length;
  if (repeatsIn(results) < MAX_REPEATS) return false;
  const lastNew = results.findLastIndex((each, index) => results.indexOf(each) === index);
  return repeatsIn(results.slice(lastNew)) >= MAX_REPEATS || !patched('circles-need-nothing-new');
}

/** The one agent loop. However a turn goes, it ends here, as data. */
export async function runTurn<Aside = never>(
  plan: TurnPlan,
  around: Surroundings<NoInfer<Aside>>,
): Promise<Ending | Aside> {
  if (plan.models.length === 0) return failed(NO_MODEL);
  const { work = new StartedWork(plan.turn) } = around;
  const steps = new Steps(plan, work);
  const results: string[] = [];
  let questioned = false;
  if (plan.resumes_at) work.any = true;
  try {
    for (let number = plan.resumes_at ?? 0; ; number++) {
      let news: News = await work.newsBefore(number);
      for (; news === 'waiting'; news = await work.newsBefore(number)) {
        const aside = await around.awaitWork?.();
        if (aside) return aside;
      }
      if (news === 'answered') return { kind: 'answered' };
      if (number >= plan.max_steps)
        return failed(
          `There was no answer after ${plan.max_steps} steps. Ask for less at once, or raise agent.max_steps.`,
        );
      await around.beforeStep?.();
      const { calls, promises, again } = await steps.askModel(number, around.whileParked ?? ((wait) => wait()));
      if (again) continue;
      // Making good on a promise takes a call and then an answer.
      if (promises && !questioned && number + 2 < plan.max_steps) {
        questioned = true;
        if (await turnStore.questionPromise({ turn: plan.turn })) continue;
      }
      if (calls.length === 0 && !work.any) return { kind: 'answered' };
      if (results.length + calls.length > MAX_TOOL_CALLS)
        return failed(`The model asked for over ${MAX_TOOL_CALLS} tool calls.`);
      for (const call of calls) {
        results.push(await steps.useTool(call, around.askOwner));
        if (goesInCircles(results)) {
          return failed(
            `The model was going in circles: it made the same ${call.name} call three times, with the same result.`,
          );
        }
      }
    }
  } catch (error) {
    return endingOf(error);
  }
}
