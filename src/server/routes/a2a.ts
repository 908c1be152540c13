import { z } from 'zod';
import { notFound } from '../../domain/errors';
import { digest } from '../../domain/ids';
import { cancelAsOwner, listTasks } from '../../services/a2a/tasks';
import type { Gateway } from '../../services/core';
import { agentCard } from '../a2a/card';
import type { Handlers, RawRoute } from '../route';
import { originOf } from '../serve-route';

const Json = z.record(z.string(), z.unknown());

function assertEnabled({ config }: Gateway): void {
  if (!config.settings.a2a.enabled) throw notFound('A2A is off. Run: belfry config set a2a.enabled true');
}

const RPC: RawRoute = {
  method: 'POST',
  path: '/a2a',
  scope: 'a2a',
  summary: 'Take a request of A2A 1.0, over JSON-RPC',
  body: Json,
  response: Json,
  async serve(gateway, context) {
    assertEnabled(gateway);
    return (await import('../a2a/serve.js')).serveA2a(gateway, context);
  },
};

export const A2A_ROUTES: RawRoute[] = [
  {
    method: 'GET',
    path: '/.well-known/agent-card.json',
    summary: 'Tell other agents what Belfry does, if a2a.enabled is on',
    response: Json,
    serve(gateway, context) {
      assertEnabled(gateway);
      const card = agentCard(originOf(context));
      const ETag = `"${digest(JSON.stringify(card)).slice(0, 16)}"`;
      return context.json(card, 200, { 'Cache-Control': 'private, max-age=300', ETag });
    },
  },
  RPC,
  { ...RPC, path: '/a2a/', id: 'postA2aWithSlash', summary: 'The same, for clients that add a slash' },
];

export const a2aTasks: Handlers['a2aTasks'] = {
  list: (core, { query }) => listTasks(core, query),
  cancel: (core, { params }) => cancelAsOwner(core, params.id),
};
