import { SCOPES, type Scope } from '../../../src/domain/access/scopes';
import { createApp } from '../../../src/server/app';
import { SITE, startGateway, TOKEN } from './rig';

const api = (routes: string) => routes.split(/,\s+/).map((route) => route.replace(' /', ' /api/v1/'));

/** Written out, so that opening a route to a lesser scope takes a change here too. All others need `admin`. */
const OPEN_TO: Record<Exclude<Scope, 'admin'>, string[]> = {
  read: [
    'GET /metrics',
    ...api(`GET /status, POST /when, GET /usage, GET /job-defaults, GET /commands, GET /events, GET /openapi.json,
      GET /follow-ups, GET /follow-ups/:id, GET /hooks, GET /webhooks,
      GET /jobs, GET /jobs/:id, GET /jobs/:id/runs, GET /jobs/:id/output, GET /runs, GET /runs/:id,
      GET /export, GET /advice, GET /conversions/:id, GET /suggestions,
      GET /blueprints, POST /blueprints/read, GET /blueprints/:name, GET /blueprints/:name/file,
      GET /chats, GET /chats/:chat, GET /chats/:chat/messages, GET /chats/:chat/streaming,
      GET /heartbeats, GET /chats/:chat/heartbeat, GET /goals, GET /chats/:chat/goal,
      GET /memory, GET /skills, GET /skills/:name, GET /changes, GET /prompts, GET /notices, GET /approvals,
      GET /people, GET /agenda, GET /timezone, GET /voice,
      GET /a2a-tasks, GET /sub-agents, GET /background-commands, GET /background-commands/:id`),
  ],
  schedule: [
    'POST /mcp',
    'GET /mcp',
    ...api(`POST /when, POST /follow-ups, GET /follow-ups, GET /follow-ups/:id, PATCH /follow-ups/:id,
    DELETE /follow-ups/:id, POST /follow-ups/:id/done, POST /follow-ups/:id/snooze,
    POST /reminders/:id/done, POST /reminders/:id/snooze, POST /reminders/:id/hour, POST /reminders/:id/tomorrow,
    POST /reminders, POST /messages`),
  ],
  chat: api(
    'POST /chats/:chat/messages, GET /chats/:chat/messages, POST /chats/:chat/read, GET /chats/:chat, GET /events',
  ),
  a2a: ['POST /a2a', 'POST /a2a/'],
};

/** They check a secret of their own, or need none. */
const PUBLIC = [
  'GET /.well-known/agent-card.json',
  'GET /healthz',
  'POST /sign-in',
  'POST /sign-out',
  'POST /hooks/:name',
  'GET /tap/:link',
  'POST /tap/:link',
  'GET /calendar/:file',
  'POST /telegram/webhook',
];

/** Its store holds only tokens, so a request that is let in does nothing, and mostly fails with 400 or 500. */
async function hollowGateway() {
  const { store, holderOf } = await startGateway();
  const app = createApp({
    config: { variables: { BELFRY_API_TOKEN: TOKEN } },
    store: { tokens: store.tokens, events: store.events },
    log: { error() {}, warn() {} },
  } as any);
  const routes = app.routes
    .filter(({ method, path }) => method !== 'ALL' && path !== '/*')
    .map(({ method, path }) => `${method} ${path}`)
    .filter((route) => !PUBLIC.includes(route));

  async function openTo(...scopes: Scope[]) {
    const headers = { Authorization: `Bearer ${(await holderOf(...scopes)).token}`, Origin: SITE };
    const open: string[] = [];
    for (const route of routes) {
      const [method, path] = route.split(' ');
      const { status, body } = await app.request(SITE + path.replace(/:\w+/g, 'x'), { method, headers });
      await body?.cancel();
      expect([route, status]).not.toEqual([route, 401]);
      if (status !== 403) open.push(route);
    }
    return open.sort();
  }
  return { routes, openTo };
}

test.each(Object.entries(OPEN_TO))('of all routes, %s opens its own, and gets 403 at the rest', async (scope, own) => {
  expect(await (await hollowGateway()).openTo(scope as Scope)).toEqual([...own].sort());
});

test('admin opens every route, and the other scopes together no more than each has', async () => {
  const { routes, openTo } = await hollowGateway();
  expect(await openTo('admin')).toEqual([...routes].sort());
  const lesser = SCOPES.filter((scope) => scope !== 'admin');
  expect(await openTo(...lesser)).toEqual([...new Set(Object.values(OPEN_TO).flat())].sort());
});

test('a refusal names the scope and the fix, and HEAD is refused as GET is', async () => {
  const { app, holderOf } = await startGateway();
  const { api, token } = await holderOf('schedule');
  await expect(api.jobs.list()).rejects.toThrow(
    /^GET \/api\/v1\/jobs needs the scope read, and the token "script" has only schedule. .* --scope schedule,read$/,
  );
  const { status, headers } = await app.request('/metrics', {
    method: 'HEAD',
    headers: { Authorization: `Bearer ${token}` },
  });
  expect([status, headers.get('WWW-Authenticate')]).toEqual([403, 'Bearer error="insufficient_scope", scope="read"']);
});

test('OpenAPI gives each route the scopes that open it', async () => {
  const { paths } = await (await startGateway()).owner.http.json<any>('GET', '/openapi.json');
  const described = Object.entries<any>(paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).map(([method, { security }]) => ({
      route: `${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, ':$1')}`,
      scopes: security.flatMap(({ token }: any) => token),
    })),
  );
  for (const { route, scopes } of described) {
    const lesser = Object.entries(OPEN_TO).flatMap(([scope, routes]) => (routes.includes(route) ? scope : []));
    const otherwise = PUBLIC.includes(route) ? [] : ['admin'];
    expect([route, scopes]).toEqual([route, lesser.length > 0 ? lesser : otherwise]);
  }
  expect(described.length).toBeGreaterThan(100);
});
