// POST /a2a: who is calling, how often, and JSON-RPC over plain HTTP or server-sent events.

import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import type { TaskCaller } from '../../domain/a2a/task';
import type { Caller } from '../../domain/access/scopes';
import { BelfryError, type ErrorCode, isRefusal, messageOf } from '../../domain/errors';
import { fieldsOf } from '../../domain/json';
import { THE_OWNER } from '../../domain/people/people';
import { MINUTE } from '../../domain/time/duration';
import type { Gateway } from '../../services/core';
import { isStillAllowed } from '../auth';
import { assertBounded, originOf } from '../serve-route';
import { agentCard } from './card';
import { handlerFor } from './handler';

const KEEP_ALIVE_MS = 15_000;
const MAX_OPEN_REQUESTS = 50;
const [PARSE_ERROR, INVALID_REQUEST] = [-32700, -32600];

/** By caller. A process has one gateway, and each gateway counts for itself. */
const traffic = new Map<string, { times: number[]; open: number }>();

const taskCallerOf = (caller: Caller): TaskCaller =>
  caller.kind === 'token' ? caller : { id: THE_OWNER, name: THE_OWNER };

/** Gives the function to call when the request is over. */
function admit({ config }: Gateway, { id }: TaskCaller): () => void {
  const limit = config.settings.a2a.requests_per_minute;
  const own = traffic.get(id) ?? { times: [], open: 0 };
  traffic.set(id, own);
  own.times = own.times.filter((at) => at > performance.now() - MINUTE);
  if (own.times.length >= limit)
    throw new BelfryError(
      'rate_limited',
      `That is over ${limit} requests a minute (a2a.requests_per_minute). Wait a moment.`,
    );
  if (own.open >= MAX_OPEN_REQUESTS)
    throw new BelfryError('rate_limited', `${MAX_OPEN_REQUESTS} of your requests are open already. Close one of them.`);
  own.times.push(performance.now());
  own.open++;
  return () => void own.open--;
}

export async function serveA2a(gateway: Gateway, context: Context): Promise<Response> {
  const { req } = context;
  const sdk = await import('@a2a-js/sdk/server');
  const errors = await import('@a2a-js/sdk/errors');
  const request = await req.json().then(fieldsOf, () => undefined);
  const id = typeof request?.id === 'string' || typeof request?.id === 'number' ? request.id : null;
  let status: 200 | 429 | 503 = 200;

  /** Belfry's refusals under A2A's codes. What is worth another try says so in the HTTP status too. */
  function translate(error: unknown): unknown {
    if (error instanceof errors.A2AError) return error;
    const classes: Partial<Record<ErrorCode, new (message: string) => Error>> = {
      invalid: errors.RequestMalformedError,
      not_found: errors.TaskNotFoundError,
      conflict: errors.UnsupportedOperationError,
    };
    const Known = isRefusal(error) && classes[error.code];
    if (Known) return new Known(messageOf(error));
    status = isRefusal(error) ? 429 : 503;
    context.header('Retry-After', '30');
    if (isRefusal(error)) return error;
    gateway.log.error({ error }, 'A request failed');
    return new Error('Belfry cannot do that now. Send it again, with the same messageId.');
  }
  const failure = (error: object): Response => context.json({ jsonrpc: '2.0', id, error }, status);

  const caller = taskCallerOf(context.get('caller'));
  let release = (): void => {};
  try {
    release = admit(gateway, caller);
    if (!request && !req.header('Content-Type')?.includes('json'))
      throw new errors.ContentTypeNotSupportedError('Send JSON, as application/json.');
    if (!request) return failure({ code: PARSE_ERROR, message: 'The body is not JSON.' });
    if (request.jsonrpc !== '2.0' || typeof request.method !== 'string')
      return failure({ code: INVALID_REQUEST, message: 'Expected a JSON-RPC 2.0 request.' });
    assertBounded(request);
    const requestedVersion = req.header('A2A-Version') ?? req.query('A2A-Version');
    if (!/^1\.0(\.\d+)?$/.test(requestedVersion ?? ''))
      throw new errors.VersionNotSupportedError('Belfry speaks A2A 1.0. Send the header A2A-Version: 1.0');

    let isGone = false;
    const goesOn = async (): Promise<boolean> =>
      !isGone && !req.raw.signal.aborted && gateway.config.settings.a2a.enabled && isStillAllowed(gateway, context);
    const handler = await handlerFor({ core: gateway, caller, card: agentCard(originOf(context)), goesOn });
    const transport = new sdk.JsonRpcTransportHandler(translated(handler, translate));
    const answer = await transport.handle({ params: {}, ...request }, new sdk.ServerCallContext({ requestedVersion }));
    if (!(Symbol.asyncIterator in answer)) return context.json(answer, status);

    // A refusal comes before the first event, and is an ordinary answer.
    const first = await answer.next();
    const endStream = release;
    release = () => {};
    return streamSSE(context, async (stream) => {
      stream.onAbort(() => {
        isGone = true;
      });
      const keepAlive = setInterval(() => void stream.write(':\n\n'), KEEP_ALIVE_MS);
      try {
        for (let event = first; !event.done; event = await answer.next())
          await stream.writeSSE({ data: JSON.stringify(event.value) });
      } catch (error) {
        gateway.log.warn({ error }, 'A stream to another agent broke off');
      } finally {
        clearInterval(keepAlive);
        endStream();
      }
    });
  } catch (error) {
    return failure(errors.toJsonRpcError(translate(error)));
  } finally {
    release();
  }
}

/** The SDK answers for the methods that do not stream, so their errors are translated before it sees them. */
function translated<Handler extends object>(handler: Handler, translate: (error: unknown) => unknown): Handler {
  const wrap =
    (method: (...args: unknown[]) => unknown) =>
    (...args: unknown[]) => {
      const result = method(...args);
      return result instanceof Promise ? result.catch((error: unknown) => Promise.reject(translate(error))) : result;
    };
  return Object.fromEntries(Object.entries(handler).map(([name, method]) => [name, wrap(method)])) as Handler;
}
