import { randomUUID } from 'node:crypto';
import { SendMessageRequest, Task, TaskState } from '@a2a-js/sdk';
import { ClientFactory, JsonRpcTransportFactory } from '@a2a-js/sdk/client';
import type { TestBelfry } from './belfry';
import { until } from './waiting';

export type A2aCaller = Awaited<ReturnType<typeof a2aCaller>>;

export const stateOf = (task: any) => TaskState[task.status.state].replace('TASK_STATE_', '');
export const resultOf = (task: any) => (Task.toJSON(task) as any).artifacts?.[0].parts[0].text;
export const statusOf = (task: any) => (Task.toJSON(task) as any).status.message?.parts[0].text;

export const messageOf = (text: string, message = {}, configuration = {}) =>
  SendMessageRequest.fromJSON({
    message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...message },
    configuration,
  });

/** The official client, with a new token. */
export async function a2aCaller(belfry: TestBelfry, name: string) {
  const { id, token } = await belfry.api.tokens.create({ name, scopes: ['a2a'] });
  return { id, ...(await callerWith(belfry, token)) };
}

export async function callerWith(belfry: TestBelfry, token: string) {
  const fetchImpl: typeof fetch = (url, request) =>
    fetch(url, { ...request, headers: { ...request?.headers, Authorization: `Bearer ${token}` } });
  const factory = new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl })] });
  const client = await factory.createFromUrl(belfry.url);
  const get = (task: string) => client.getTask({ tenant: '', id: task });
  return {
    token,
    client,
    get,
    send: (text: string, message = {}) => client.sendMessage(messageOf(text, message)) as Promise<Task>,
    start: (text: string, message = {}, configuration = {}) =>
      client.sendMessage(messageOf(text, message, { returnImmediately: true, ...configuration })) as Promise<Task>,
    cancel: (task: string) => client.cancelTask({ tenant: '', id: task, metadata: undefined }),
    /** The task, once its state or its status is that. */
    reaches: (task: string, wanted: string) =>
      until(async () => {
        const found = await get(task);
        return (stateOf(found) === wanted || statusOf(found)?.includes(wanted)) && found;
      }),
    async rpc(body: unknown, headers = {}) {
      const response = await fetchImpl(`${belfry.url}/a2a/`, {
        method: 'POST',
        headers: { 'A2A-Version': '1.0', 'Content-Type': 'application/json', ...headers },
        body: typeof body === 'string' ? body : JSON.stringify({ jsonrpc: '2.0', id: 1, ...(body as object) }),
      });
      return { status: response.status, ...((await response.json()) as any) };
    },
  };
}
