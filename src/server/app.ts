import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { API_ROOT } from '../api/contract';
import { redactor } from '../config/redact';
import { MAX_UPLOAD_BYTES } from '../domain/chats/message';
import { BelfryError, ERROR_STATUS, messageOf, notFound } from '../domain/errors';
import { excerpt } from '../domain/text';
import { MAX_RECORDING_BYTES } from '../domain/voice/voice';
import type { Gateway } from '../services/core';
import { isStoreError } from '../store/errors';
import { authenticate, authorize } from './auth';
import { DOCUMENT_ROUTE } from './openapi/document';
import { servePage, strictHeaders } from './pages';
import type { Operation, RawRoute } from './route';
import { ROUTES } from './routes';
import { UPLOAD_PATH } from './routes/files';
import { pluginRoutes } from './routes/plugins';
import { RAW_ROUTES } from './routes/raw';
import { RECORDING_PATHS } from './routes/voice';
import { serveRoute } from './serve-route';

const MAX_BODY_BYTES = 1_000_000;

export function createApp(gateway: Gateway): Hono {
  const app = new Hono();
  app.onError((error, context) => respondWith(explain(gateway, error), context));
  app.notFound((context) =>
    respondWith(notFound(`There is no route ${context.req.method} ${excerpt(context.req.path)}.`), context),
  );

  app.use(strictHeaders());
  // Before a body is read, and also for a route that does not exist.
  app.use(`${API_ROOT}/*`, (context, next) => authenticate(gateway, context).then(next));
  const anyBody = atMost(MAX_BODY_BYTES);
  const larger = new Map([
    [UPLOAD_PATH, atMost(MAX_UPLOAD_BYTES)],
    ...RECORDING_PATHS.map((path) => [path, atMost(MAX_RECORDING_BYTES)] as const),
  ]);
  app.use((context, next) => (larger.get(context.req.path) ?? anyBody)(context, next));

  function add({ method, path, scope }: Operation, serve: RawRoute['serve']): void {
    const needed = scope ?? (path.startsWith(API_ROOT) ? 'admin' : undefined);
    app.on(method, path, async (context) => {
      if (needed) await authorize(gateway, context, needed, `${method} ${path}`);
      return serve(gateway, context);
    });
  }
  for (const route of [...RAW_ROUTES, DOCUMENT_ROUTE, ...pluginRoutes(gateway)]) add(route, route.serve);
  for (const route of ROUTES) add(route, (_, context) => serveRoute(gateway, route, context));
  app.get('*', servePage);
  return app;
}

const atMost = (maxSize: number): MiddlewareHandler =>
  bodyLimit({
    maxSize,
    onError(context): never {
      // The rest of the body is not read, so the connection cannot serve another request.
      context.header('Connection', 'close');
      throw new BelfryError('too_large', `The body is over ${maxSize / 1e6} MB. Send less at once.`);
    },
  });

function explain({ log, config }: Gateway, error: Error): BelfryError {
  if (error instanceof BelfryError) return error;
  log.error({ error }, 'A request failed');
  const cause = redactor(config)(messageOf(error));
  if (isStoreError(error))
    return new BelfryError('unavailable', `The store is not working (${cause}). Try again, or run: belfry doctor`);
  const hint = "The log in the home's logs/ has more.";
  return new BelfryError('internal', `Something went wrong inside Belfry (${cause}). ${hint}`);
}

function respondWith({ code, message }: BelfryError, context: Context): Response {
  return context.json({ error: { code, message } }, ERROR_STATUS[code]);
}
