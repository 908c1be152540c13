import type { ModelSettings } from '../domain/models/model';
import type { Variables } from '../home/config';
import { complete } from './complete';

/** A local server may have to load the model first. */
const TIMEOUT_MS = 60_000;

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
    timeoutMs: TIMEOUT_MS,
  });
}
