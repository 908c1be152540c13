/** Also aborts after `ms`. Not `AbortSignal.timeout`, which Node 20 may collect inside `any`, so that it never fires. */
export function abortAfter(signal: AbortSignal, ms: number, reason?: Error): AbortSignal {
  const limit = new AbortController();
  setTimeout(() => limit.abort(reason), ms).unref();
  return AbortSignal.any([signal, limit.signal]);
}
