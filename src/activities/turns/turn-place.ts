import type { Place } from '../../workflows/place';
import type { Deps } from '../deps';
import { planPlace } from '../jobs/runs';

/** The place under the concurrency limit that a turn works in. Only job runs take one. */
export async function placeOfTurn(deps: Deps, { turn }: { turn: string }): Promise<Place | null> {
  const { kind, source } = await deps.store.turns.get(turn);
  return kind === 'run' ? planPlace(deps, { run: source }) : null;
}
