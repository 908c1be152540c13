// The routes that are more than JSON in and JSON out, and so have no contract and no generated client method.

import { z } from 'zod';
import { API_ROOT } from '../../api/contract';
import { CHANNELS } from '../../channels/registry';
import { ToolResult, ToolResultQuery } from '../../domain/agent/tool-results';
import { notFound } from '../../domain/errors';
import { LiveEvent } from '../../domain/events';
import { HookReceipt } from '../../domain/follow-ups/hook';
import { pageOf, wholePage } from '../../domain/page';
import { Health } from '../../domain/status/status';
import { validate } from '../../domain/validate';
import { FEED_PATH, readFeed } from '../../services/agenda/calendar';
import { listToolResults } from '../../services/agent/tool-results';
import { readMetrics } from '../../services/status/metrics';
import { serveEvents } from '../event-stream';
import { serveHook } from '../hooks';
import type { RawRoute } from '../route';
import { A2A_ROUTES } from './a2a';
import { FILE_ROUTES } from './files';
import { SIGN_IN_ROUTES } from './sign-in';
import { TAP_ROUTES } from './tap-links';
import { VOICE_ROUTES } from './voice';

export const RAW_ROUTES: RawRoute[] = [
  {
    method: 'GET',
    path: '/healthz',
    summary: 'Say whether every part works; 503 if not',
    response: Health,
    async serve(gateway, context) {
      const { ok, checks } = await gateway.health();
      // Anyone may ask, so the reasons, which can name a job, are left out.
      const brief = Object.entries(checks).map(([name, verdict]) => [name, verdict === 'ok' ? 'ok' : 'failing']);
      return context.json({ ok, checks: Object.fromEntries(brief) }, ok ? 200 : 503);
    },
  },
  ...A2A_ROUTES,
  ...SIGN_IN_ROUTES,
  ...FILE_ROUTES,
  ...VOICE_ROUTES,
  ...TAP_ROUTES,
  {
    method: 'GET',
    path: '/metrics',
    scope: 'read',
    summary: 'Give Prometheus metrics',
    response: z.string(),
    mediaType: 'text/plain',
    serve: async (gateway, context) =>
      context.body(await readMetrics(gateway), 200, { 'Content-Type': 'text/plain; version=0.0.4; charset=utf-8' }),
  },
  {
    method: 'GET',
    path: FEED_PATH,
    summary: 'Give the agenda as an ICS calendar; the secret is in the address',
    response: z.string(),
    mediaType: 'text/calendar',
    async serve(gateway, context) {
      const feed = await readFeed(gateway, context.req.param('file') ?? '');
      if (!feed) throw notFound('There is no such calendar. For its present address, run: belfry calendar');
      return context.body(feed, 200, { 'Content-Type': 'text/calendar; charset=utf-8', 'Cache-Control': 'no-store' });
    },
  },
  ...CHANNELS.flatMap((channel): RawRoute[] => {
    const serve: RawRoute['serve'] = async ({ channels }, context) =>
      (await channels.handleWebhook(channel, context.req.raw)) ?? context.notFound();
    return channel.webhook ? [{ method: 'POST', path: `/${channel.scheme}/webhook`, ...channel.webhook, serve }] : [];
  }),
  {
    method: 'POST',
    path: '/hooks/:name',
    summary: "Run a job or end a wait; takes the hook's own secret and any body",
    response: HookReceipt,
    status: 202,
    serve: serveHook,
  },
  {
    method: 'POST',
    path: '/mcp',
    scope: 'schedule',
    summary: 'Serve MCP over Streamable HTTP, with no sessions',
    async serve(gateway, context) {
      const { serveMcp } = await import('../mcp/http.js');
      return serveMcp(gateway, context.get('caller'), context.req.raw);
    },
  },
  {
    method: 'GET',
    path: '/mcp',
    scope: 'schedule',
    summary: 'Tell an MCP client, with 405, that there is no stream to follow',
    serve: (_, context) => context.body(null, 405, { Allow: 'POST' }),
  },
  {
    method: 'GET',
    path: `${API_ROOT}/tool-results`,
    scope: 'admin',
    summary: "List what some tools gave in a piece of work, for a plugin's view of them",
    query: ToolResultQuery,
    response: pageOf(ToolResult),
    async serve(gateway, context) {
      const { of, tools } = validate(ToolResultQuery, context.req.query());
      return context.json(wholePage(await listToolResults(gateway, of, tools.split(','))));
    },
  },
  {
    method: 'GET',
    path: `${API_ROOT}/events`,
    scope: ['read', 'chat'],
    summary: 'Follow what happens, as server-sent events',
    response: LiveEvent,
    mediaType: 'text/event-stream',
    serve: serveEvents,
  },
];
