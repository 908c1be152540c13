import { hasScheduled, PROMISE_NOTE } from '../../domain/turns/promise-check';
import type { Deps } from '../deps';
import { whileRunning } from './turns';

/** For an answer that promises a later action. Returns whether the model has been asked to make good on it. */
export async function questionPromise(deps: Deps, { turn: id }: { turn: string }): Promise<boolean> {
  const { turns, transcripts } = deps.store;
  if (hasScheduled(await transcripts.entriesOfTurn(id))) return false;
  const turn = await turns.get(id);
  await whileRunning(deps, turn, (store) =>
    store.transcripts.append(turn, `${id}/promise`, { role: 'aside', content: PROMISE_NOTE }),
  );
  return true;
}
