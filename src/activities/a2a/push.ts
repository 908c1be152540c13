import type { PushRef } from '../../domain/a2a/plans';
import { push } from '../../services/a2a/pushes';
import type { Deps } from '../deps';
import { attempt, untilStored } from '../lib/attempt';

/** One that a later revision has overtaken is dropped, since each tells the whole state. */
export function pushTask({ store, config }: Deps, ref: PushRef): Promise<void> {
  return attempt(async ({ signal }) => {
    const row = await store.a2aPushes.find(ref.id);
    if (row?.owed !== ref.revision) return;
    await push(config, row.push, await store.a2aTasks.get(row.task), signal);
    await untilStored(signal, () => store.a2aPushes.settle(ref));
  });
}

export async function giveUpPush(
  { store, log }: Deps,
  { reason, ...ref }: PushRef & { reason: string },
): Promise<void> {
  log.warn({ push: ref.id, reason }, "A task's caller could not be notified");
  await store.a2aPushes.settle(ref);
}
