// Another agent, as the official client reaches it.

import type { Message, Part, Task } from '@a2a-js/sdk';
import type { Config } from '../../config/config';
import { stateNamed } from '../../domain/a2a/wire';
import type { Remote } from '../../domain/background/work';
import { BelfryError, invalid, messageOf } from '../../domain/errors';
import { excerpt, joined } from '../../domain/text';
import { abortAfter, NO_CONNECTION, networkCause, readBounded } from '../../lib/network';

const TIMEOUT_MS = 30_000;
const MAX_BYTES = 10_000_000;
const PAGES_SEARCHED = 10;
const INTERNAL_ERROR = -32603;

/** A request that has surely not been acted on. */
export class NotTaken extends BelfryError {}

export interface Reply extends Pick<Remote, 'task' | 'context'> {
  /** A2A's, as in `input_required`. An answer that makes no task is `completed`. */
  state: string;
  text: string;
}

export interface RemoteAgent {
  /** Throws if it cannot be reached, or refuses the token. */
  greet(): Promise<unknown>;
  send(messageId: string, text: string, to: Remote): Promise<Reply>;
  get(task: string): Promise<Reply>;
  cancel(task: string): Promise<unknown>;
  /** The task that a message went into. `unknown`, if the agent does not keep enough to tell. */
  find(messageId: string, sentAfter: string, to: Remote): Promise<Reply | 'absent' | 'unknown'>;
}

const textOf = (parts: Part[] = []): string =>
  joined(
    ...parts.map(({ content, filename }) => {
      if (content?.$case === 'data') return JSON.stringify(content.value);
      return content?.$case === 'raw' ? `[A file, which Belfry does not take: ${filename}]` : content?.value;
    }),
  );

export function agentSettings({ settings }: Config, name: string): Config['settings']['a2a']['agents'][string] {
  const { agents } = settings.a2a;
  const agent = Object.hasOwn(agents, name) && agents[name];
  if (agent) return agent;
  throw invalid(
    `There is no agent "${excerpt(name, 40)}". Those in a2a.agents are: ${Object.keys(agents).join(', ') || 'none'}.`,
  );
}

/** The token goes only to the host that the owner named, whatever a card or a redirect says. */
function fetchFor(config: Config, name: string, signal: AbortSignal): typeof fetch {
  const { url, token_env } = agentSettings(config, name);
  const token = token_env && config.variables[token_env];
  if (token_env && !token) throw invalid(`The agent ${name} has no token. Add ${token_env} to the home's .env.`);
  return async (address, request) => {
    const { origin } = new URL(String(address));
    if (origin !== new URL(url).origin)
      throw invalid(
        `The card of ${name} points to another address. Set a2a.agents.${name}.url to ${origin} if you trust it.`,
      );
    const headers = new Headers(request?.headers);
    if (token) headers.set('Authorization', `Bearer ${token}`);
    const { status, bytes, cut } = await fetch(address, {
      ...request,
      headers,
      redirect: 'manual',
      signal: abortAfter(signal, TIMEOUT_MS),
    })
      .then(async ({ status, body }) => ({ status, ...(await readBounded(body ?? [], MAX_BYTES)) }))
      .catch((error: unknown) => {
        const cause = networkCause(error);
        throw new (NO_CONNECTION.test(cause) ? NotTaken : BelfryError)(
          'unavailable',
          `The agent ${name} did not answer (${cause}).`,
        );
      });
    if (cut) throw invalid(`The agent ${name} sent over ${MAX_BYTES / 1e6} MB.`);
    if (status === 401 || status === 403)
      throw invalid(`The agent ${name} refused the token (HTTP ${status}). Check a2a.agents.${name}.token_env.`);
    if (status === 429) throw new NotTaken('unavailable', `The agent ${name} is busy (HTTP 429).`);
    if (status >= 500) throw new BelfryError('unavailable', `The agent ${name} answered HTTP ${status}.`);
    return new Response(bytes.length > 0 ? new Uint8Array(bytes) : null, { status });
  };
}

/** Throws `unavailable` for what may pass, and a refusal for the rest. */
export async function connect(config: Config, name: string, signal: AbortSignal): Promise<RemoteAgent> {
  const { url } = agentSettings(config, name);
  const fetchImpl = fetchFor(config, name, signal);
  const { ListTasksRequest, SendMessageRequest, TaskState } = await import('@a2a-js/sdk');
  const { ClientFactory, DefaultAgentCardResolver, JsonRpcTransportFactory } = await import('@a2a-js/sdk/client');
  const explain = (error: unknown): never => {
    if (error instanceof BelfryError) throw error;
    const mayPass = (error as { envelopeCode?: number }).envelopeCode === INTERNAL_ERROR;
    throw new BelfryError(
      mayPass ? 'unavailable' : 'invalid',
      `The agent ${name} gave an error: "${excerpt(messageOf(error), 200)}".`,
    );
  };
  const client = await new ClientFactory({
    transports: [new JsonRpcTransportFactory({ fetchImpl })],
    cardResolver: new DefaultAgentCardResolver({ fetchImpl }),
  })
    .createFromUrl(url.endsWith('.json') ? url : `${url.replace(/\/+$/, '')}/.well-known/agent-card.json`, '')
    .catch(explain);

  function replyOf(result: Task | Message): Reply {
    if ('messageId' in result) return { state: 'completed', context: result.contextId, text: textOf(result.parts) };
    const { id, contextId, status, artifacts } = result;
    const state = stateNamed(String(TaskState[status?.state ?? 0]));
    const texts = new Set([...artifacts.map(({ parts }) => textOf(parts)), textOf(status?.message?.parts)]);
    return { state, task: id, context: contextId, text: joined(...texts) };
  }

  /** Undefined if they cannot all be had. */
  async function tasksSince(statusTimestampAfter: string): Promise<Task[] | undefined> {
    const all: Task[] = [];
    for (let page = 0, pageToken = ''; page < PAGES_SEARCHED; page++) {
      const query = { statusTimestampAfter, pageToken, pageSize: 100, historyLength: 1000, includeArtifacts: true };
      const { tasks, nextPageToken } = await client.listTasks(ListTasksRequest.fromJSON(query));
      all.push(...tasks);
      if (!nextPageToken) return all;
      pageToken = nextPageToken;
    }
    return undefined;
  }

  return {
    greet: () =>
      client
        .listTasks(ListTasksRequest.fromJSON({ pageSize: 1 }))
        // An agent need not list its tasks.
        .catch((error: unknown) => error instanceof BelfryError && Promise.reject(error)),
    send(messageId, text, { task: taskId, context: contextId }) {
      const message = { messageId, taskId, contextId, role: 'ROLE_USER', parts: [{ text }] };
      const request = SendMessageRequest.fromJSON({ message, configuration: { returnImmediately: true } });
      return client.sendMessage(request).then(replyOf, explain);
    },
    get: (id) => client.getTask({ tenant: '', id, historyLength: 0 }).then(replyOf, explain),
    cancel: (id) => client.cancelTask({ tenant: '', id, metadata: undefined }).catch(explain),
    async find(messageId, sentAfter, { task: id }) {
      const tasks = await (id ? client.getTask({ tenant: '', id }).then((task) => [task]) : tasksSince(sentAfter))
        .catch(explain)
        .catch((error: BelfryError) => (error.code === 'unavailable' ? Promise.reject(error) : undefined));
      const found = tasks?.find(({ history }) => history.some((message) => message.messageId === messageId));
      if (found) return replyOf(found);
      return tasks?.every(({ history }) => history.length > 0) ? 'absent' : 'unknown';
    },
  };
}
