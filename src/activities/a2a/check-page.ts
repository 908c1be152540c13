import { memberFor } from '../../domain/a2a/task';
import { isRefusal } from '../../domain/errors';
import { asData, excerpt, joined } from '../../domain/text';
import { durationMs } from '../../domain/time/duration';
import type { Deps } from '../deps';
import { lookAtPage } from '../follow-ups/until';
import { attempt } from '../lib/attempt';

/** One check of the page that a task waits for. No model is involved. */
export function checkPageOfTask(deps: Deps, { id, now_ms }: { id: string; now_ms: number }): Promise<void> {
  return attempt(async ({ signal }) => {
    const { wait, caller } = await deps.store.a2aTasks.get(id);
    if (wait?.for !== 'page') return;
    const { url, every, deadline } = wait;
    const watcher = { id, until: wait, rights: { member: memberFor(caller) } };
    const ended = await lookAtPage(deps, watcher, url, signal).then(
      ({ holds, output }) => {
        if (!holds && now_ms < Date.parse(deadline)) return undefined;
        const note = holds ? 'what you waited for has come true' : 'your wait has timed out';
        return joined(`[System note: ${note}.]`, asData(excerpt(url, 300), output));
      },
      (error: unknown) =>
        isRefusal(error) ? `[System note: your wait has failed. ${error.message}]` : Promise.reject(error),
    );
    signal.throwIfAborted();
    const at = new Date(Math.min(Date.parse(deadline), Math.max(now_ms, Date.now()) + durationMs(every))).toISOString();
    await deps.store.atomically([id], async ({ a2aTasks }) => {
      // It may have been cancelled meanwhile.
      if ((await a2aTasks.get(id)).wait) await a2aTasks.update(id, { wait: { ...wait, at, ended }, due_at: at });
    });
  });
}
