import { setTimeout as delay } from 'node:timers/promises';
import { driverFor, type Place } from './engines';

const ROLE_RETRY_MS = 1000;

/** One process on a store at a time holds `role` and does `work`. The others stand by, until `signal` aborts. */
export async function whileHolding(
  place: Place,
  role: string,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const driver = await driverFor(place);
  while (!signal.aborted) {
    const held = await driver.takeRole(role);
    if (held) await work(AbortSignal.any([signal, held.lost])).finally(held.release);
    await delay(ROLE_RETRY_MS, undefined, { signal }).catch(() => {});
  }
}
