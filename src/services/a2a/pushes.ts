// Push notifications go to an address that a caller has chosen, so they pass the guard against private ones.

import type { Config } from '../../config/config';
import type { PushTarget, StoredTask } from '../../domain/a2a/task';
import { wireTask } from '../../domain/a2a/wire';
import { BelfryError, conflict, invalid } from '../../domain/errors';
import { abortAfter, networkCause } from '../../lib/network';
import { guardedDispatcher } from '../../lib/web/guard';
import { isForbiddenLiteral } from '../../lib/web/private-address';
import type { Store } from '../../store/store';

const MAX_TARGETS = 5;
const TIMEOUT_MS = 15_000;
const FITS_A_HEADER = /^[\x20-\x7e]{0,4000}$/;
const GONE = 410;

const refusalOf = ({ hostname, host }: URL): BelfryError =>
  invalid(`${hostname} is a private address. The owner can add "${host}" to a2a.push_hosts.`);

export function assertPushable({ settings }: Config, { id, url, token = '', authentication }: PushTarget): void {
  const address = url.length <= 2000 && URL.canParse(url) ? new URL(url) : undefined;
  if (!address || !/^https?:$/.test(address.protocol) || address.username || address.password)
    throw invalid('url: expected an address that starts with http:// or https://, with no user name or password.');
  if (![id, token, ...Object.values(authentication ?? {})].every((value) => FITS_A_HEADER.test(value)))
    throw invalid('id, token and authentication: expected up to 4,000 characters of printable ASCII.');
  if (isForbiddenLiteral(settings.a2a.push_hosts, address)) throw refusalOf(address);
}

/** Belongs in a transaction that locks the task. */
export async function addPush({ a2aPushes }: Store, task: string, target: PushTarget): Promise<void> {
  if ((await a2aPushes.of(task)).filter(({ id }) => id !== target.id).length >= MAX_TARGETS)
    throw conflict(`Task ${task} notifies ${MAX_TARGETS} addresses, which is the limit. Delete one first.`);
  await a2aPushes.put(task, target);
}

/** Throws a refusal if no later try could arrive. */
export async function push(config: Config, target: PushTarget, task: StoredTask, signal: AbortSignal): Promise<void> {
  const { token, authentication } = target;
  const url = new URL(target.url);
  const dispatcher = await guardedDispatcher(config, url, config.settings.a2a.push_hosts);
  const { fetch } = await import('undici');
  const headers = {
    'Content-Type': 'application/a2a+json',
    ...(token && { 'X-A2A-Notification-Token': token }),
    ...(authentication && { Authorization: `${authentication.scheme} ${authentication.credentials}` }),
  };
  const request = { method: 'POST', headers, body: JSON.stringify({ task: wireTask(task, 0) }) };
  const { ok, status } = await fetch(url, {
    ...request,
    dispatcher,
    redirect: 'manual',
    signal: abortAfter(signal, TIMEOUT_MS),
  })
    .catch((error: Error) => {
      throw error.cause instanceof BelfryError ? refusalOf(url) : new BelfryError('unavailable', networkCause(error));
    })
    .finally(() => dispatcher.destroy());
  if (!ok) throw new BelfryError(status === GONE ? 'not_found' : 'unavailable', `${url.host} answered HTTP ${status}.`);
}
