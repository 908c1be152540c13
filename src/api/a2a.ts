import type { Contracts } from './contract';

export const a2aTasks = {
  list: {
    route: 'GET /a2a-tasks',
    scope: 'read',
    summary: 'List the tasks that other agents have handed to Belfry, newest first',
    query: 'A2aTaskQuery',
    list: 'A2aTask',
  },
  cancel: { route: 'POST /a2a-tasks/:id/cancel', scope: 'admin', summary: 'Cancel one', response: 'A2aTask' },
} as const satisfies Contracts;
