import type { Variables } from '../config/config';
import { type Fields, fieldsOf, listOf, stringOf } from '../domain/json';
import type { ModelSettings } from '../domain/models/model';
import { LOCAL_SERVERS, type LocalServer, MAX_LIST_BYTES, serverOf } from './abilities';
import { call, openAiClient } from './call';
import { complete } from './complete';
import { dialectOf, endpointOf, PROVIDER_DEFAULTS } from './endpoint';
import { notAReply } from './exchange';
import { ReplyMeter } from './reply-meter';

const LIST_TIMEOUT_MS = 15_000;

/** The entries of the list of models at this model's address. */
async function listedAt(model: ModelSettings, variables: Variables, signal: AbortSignal): Promise<Fields[]> {
  const limits = { signal, timeoutMs: LIST_TIMEOUT_MS, meter: new ReplyMeter(MAX_LIST_BYTES) };
  return call(endpointOf(model, variables), limits, async (connection) => {
    const reply = await (await openAiClient(connection)).get<unknown>('/models', { signal: connection.signal });
    const entries = Array.isArray(reply) ? reply : fieldsOf(reply).data;
    if (entries === undefined) throw notAReply();
    return listOf(entries);
  });
}

/** Their names, sorted. */
export async function listModels(model: ModelSettings, variables: Variables, signal: AbortSignal): Promise<string[]> {
  const names = (await listedAt(model, variables, signal)).map((entry) => stringOf(entry.id));
  const bare = dialectOf(model) === 'gemini' ? names.map((name) => name.replace(/^models\//, '')) : names;
  return bare.filter(Boolean).sort();
}

export interface FoundServer {
  provider: LocalServer;
  base_url: string;
  models: string[];
}

const FIND_TIMEOUT_MS = 2000;

/** The model servers that answer at their usual addresses on this machine, or at those in BELFRY_MODEL_SERVERS. */
export async function findServers(variables: Variables): Promise<FoundServer[]> {
  const usual = LOCAL_SERVERS.map((server) => PROVIDER_DEFAULTS[server].base_url ?? '');
  const addresses =
    variables.BELFRY_MODEL_SERVERS?.split(/[\s,]+/).filter((url) => /^https?:/.test(url) && URL.canParse(url)) ?? usual;
  const found = addresses.map(async (address) => {
    const base_url = new URL(address).pathname === '/' ? new URL('/v1', address).href : address;
    // As `custom`, so that no key goes to whatever is listening there.
    const model = { provider: 'custom', name: 'any', base_url } as const;
    const listed = await listedAt(model, variables, AbortSignal.timeout(FIND_TIMEOUT_MS)).catch(() => []);
    const provider = serverOf(listed) ?? (listed.length > 0 ? LOCAL_SERVERS[usual.indexOf(base_url)] : undefined);
    return provider ? [{ provider, base_url, models: listed.map(({ id }) => stringOf(id)) }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** A local server may have to load the model first. */
const TRIAL_TIMEOUT_MS = 60_000;

/** The smallest request that proves the address, the key and the name. Throws a ModelError. */
export async function tryModel(model: ModelSettings, variables: Variables): Promise<void> {
  await complete({
    model,
    variables,
    system: 'This is a connection test.',
    messages: [{ role: 'user', content: 'Reply with the word OK.' }],
    tools: [],
    effort: null,
    signal: new AbortController().signal,
    timeoutMs: TRIAL_TIMEOUT_MS,
  });
}
