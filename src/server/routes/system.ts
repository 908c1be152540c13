import { revive } from '../../client/revive';
import { getStatus } from '../../client/status';
import { Revival, Status } from '../../domain/status';
import { readWhen, WhenQuestion, WhenReading } from '../../domain/time/when';
import { type Route, route } from '../route';

export const systemRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/status',
    summary: 'What is running, and what is due',
    response: Status,
    handle: async (gateway) => ({
      ...(await getStatus(gateway)),
      health: await gateway.health(),
      telegram: gateway.telegram?.status() ?? null,
    }),
  }),
  route({
    method: 'POST',
    path: '/revive',
    summary: 'Start a workflow for every waiting promise that has none',
    response: Revival,
    handle: revive,
  }),
  route({
    method: 'POST',
    path: '/when',
    summary: 'Show how a time or a schedule is read',
    body: WhenQuestion,
    response: WhenReading,
    handle: ({ config }, { body }) => readWhen(body, { now: Date.now(), zone: config.settings.timezone }),
  }),
];
