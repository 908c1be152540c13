import { randomUUID } from 'node:crypto';
import type { Context } from 'hono';
import { Chat } from '../domain/chats/chat-address';
import { conflict, invalid, messageOf } from '../domain/errors';
import { digest } from '../domain/ids';
import { isTooDeep, TOO_DEEP } from '../domain/json';
import { wholePage } from '../domain/page';
import { validate } from '../domain/validate';
import { jsonWriterFor } from '../services/access/visible';
import type { Gateway } from '../services/core';
import type { Route } from './route';

const MAX_KEY_LENGTH = 255;
/** zod makes an issue for each bad item of a list, and an issue takes far more memory than the item. */
const MAX_VALUES = 10_000;
const NOT_KEPT = '';

export async function serveRoute(gateway: Gateway, route: Route, context: Context): Promise<Response> {
  const { req } = context;
  const text = route.body ? await req.text() : '';
  const params: Record<string, string> = req.param();
  const caller = context.get('caller');
  const call = {
    caller,
    params,
    origin: originOf(context),
    query: route.query && validate(route.query, req.query()),
    body: route.body && validate(route.body, readJson(text)),
  };
  if ('chat' in params) validate(Chat, params.chat, 'chat');
  const handle = async (key: string): Promise<string> => {
    const result = await route.handle(gateway, { ...call, key });
    // A list that fits on one page may come as an array.
    return jsonWriterFor(gateway, caller)(Array.isArray(result) ? wholePage(result) : result);
  };
  const given = route.idempotent ? req.header('Idempotency-Key') : undefined;
  if (given && given.length > MAX_KEY_LENGTH)
    throw invalid(`Idempotency-Key: expected at most ${MAX_KEY_LENGTH} characters.`);
  // Each token has keys of its own, or it could fetch another caller's answer, or take the id of its record.
  const key = given && digest(`${caller.kind === 'token' ? caller.id : ''}${req.path} ${given}`);
  const json = await (key ? handleOnce(gateway, route, key, text, handle) : handle(randomUUID()));
  if (route.shownOnce) context.header('Cache-Control', 'no-store');
  return context.body(json, route.status ?? 200, { 'Content-Type': 'application/json' });
}

/** A request that crashed before its answer was stored runs again under the same key, so its writes are not repeated. */
async function handleOnce(
  { store }: Gateway,
  { shownOnce }: Route,
  key: string,
  body: string,
  handle: (key: string) => Promise<string>,
): Promise<string> {
  const first = await store.requests.claim(key, digest(body));
  if (first.fingerprint !== digest(body))
    throw conflict('That Idempotency-Key was used with another body. Give each request its own.');
  if (first.response === NOT_KEPT)
    throw conflict('That Idempotency-Key has had its answer, which held a secret and was not kept. Give a new key.');
  if (first.response !== null) return first.response;
  const json = await handle(key).catch(async (error: unknown) => {
    await store.requests.release(key);
    throw error;
  });
  await store.requests.answer(key, shownOnce ? NOT_KEPT : json);
  return json;
}

export function readJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw invalid(`The body is not valid JSON: ${messageOf(error)}`);
  }
  assertBounded(value);
  return value;
}

export function assertBounded(body: unknown): void {
  if (isTooDeep(body)) throw invalid(`The body is ${TOO_DEEP}.`);
  if (countValues(body) > MAX_VALUES) throw invalid(`The body has more than ${MAX_VALUES} values. Send less at once.`);
}

function countValues(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 1;
  return Object.values(value).reduce((count: number, inner) => count + countValues(inner), 1);
}

/** Where the caller reaches Belfry. */
export const originOf = ({ req }: Context): string =>
  `${req.header('X-Forwarded-Proto') === 'https' ? 'https' : 'http'}://${req.header('X-Forwarded-Host') ?? new URL(req.url).host}`;
