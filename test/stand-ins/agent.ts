import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { AgentCard, Task, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ServerCallContext,
} from '@a2a-js/sdk/server';

export type AgentStandIn = Awaited<ReturnType<typeof startAgent>>;

/** The official SDK's own server, which makes a new task of every message, also of a repeated one. */
export async function startAgent(token: string) {
  const agent = {
    url: '',
    /** Each message that it has been given. `end` puts its task in a state, with a text. */
    given: [] as { text: string; task: string; end(state: string, text: string): void }[],
    cancelled: [] as string[],
    /** Where its card points. */
    endpoint: '',
    /** By method: `hang` takes the request and never answers, a number is an HTTP status, `unknown` is no such method. */
    faults: {} as Record<string, 'hang' | 'unknown' | number | undefined>,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
  const card = () => ({
    name: 'Research',
    version: '1',
    supportedInterfaces: [{ url: agent.endpoint, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: {},
  });
  const handler = new DefaultRequestHandler(AgentCard.fromJSON(card()), new InMemoryTaskStore(), {
    execute: ({ taskId, contextId, userMessage, task }, bus) =>
      new Promise((resolve) => {
        const working = Task.fromJSON({
          id: taskId,
          contextId,
          status: { state: 'TASK_STATE_WORKING', timestamp: new Date().toISOString() },
        });
        bus.publish(AgentEvent.task({ ...working, history: task?.history ?? [userMessage] }));
        const end = (state: string, text: string) => {
          const message = { messageId: `${userMessage.messageId}.reply`, role: 'ROLE_AGENT', parts: [{ text }] };
          const status = { state: `TASK_STATE_${state}`, message, timestamp: new Date().toISOString() };
          bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
          resolve();
        };
        agent.given.push({ text: userMessage.parts[0].content?.value, task: taskId, end });
      }),
    async cancelTask(id) {
      agent.cancelled.push(id);
      agent.given.findLast(({ task }) => task === id)?.end('CANCELED', 'Dropped.');
    },
  });
  const transport = new JsonRpcTransportHandler(handler);
  const server = createServer(async (request, response) => {
    const send = (status: number, body: unknown) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (request.url === '/.well-known/agent-card.json') return send(200, card());
    if (request.headers.authorization !== `Bearer ${token}`) return send(401, {});
    const body: any = await json(request);
    const fault = agent.faults[body.method];
    if (typeof fault === 'number') return send(fault, {});
    const context = new ServerCallContext({ requestedVersion: request.headers['a2a-version'] as string });
    const answer = await transport.handle(fault === 'unknown' ? { ...body, method: 'None' } : body, context);
    if (fault !== 'hang') send(200, answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  agent.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  agent.endpoint = `${agent.url}/rpc`;
  return agent;
}
