import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../../config/config';
import { NO_MODEL } from '../../domain/agent/turn';
import { ChatSettings } from '../../domain/chats/chat';
import { BelfryError, invalid } from '../../domain/errors';
import type { ModelSettings } from '../../domain/models/model';
import { modelsFor } from '../../domain/models/model-choice';
import { resolveEffort } from '../../domain/models/reasoning';
import { durationMs, MINUTE, SECOND } from '../../domain/time/duration';
import { validate } from '../../domain/validate';
import { complete, type ModelReply, type ModelRequest } from '../../models/complete';
import { ModelError } from '../../models/model-error';
import { type Ask, rehearse } from './rehearse';
import type { Scenario } from './scenario';
import { SCENARIOS } from './scenarios';
import { faultOf } from './score';

const Choice = ChatSettings.pick({ model: true, provider: true });

export interface Score extends Pick<Scenario, 'name' | 'message'> {
  group: string;
  /** Null if the model was right. */
  fault: string | null;
  duration_ms: number;
  tokens: number;
}

/** Never a fallback: a score must belong to the model that it names. */
export function modelToScore({ settings }: Config, given: { model?: string; provider?: string }): ModelSettings {
  const choice = validate(Choice, { model: given.model ?? null, provider: given.provider ?? null });
  const [model] = modelsFor(settings, choice);
  if (!model) throw invalid(NO_MODEL);
  if (model.name === (choice.model ?? model.name) && model.provider === (choice.provider ?? model.provider))
    return model;
  throw invalid('That model is not set up. Give both --provider and --model, or add it to config.yaml.');
}

/** Scores one scenario at a time, which a local server can bear. A model that cannot be reached gets no score. */
export async function* evaluate(config: Config, model: ModelSettings): AsyncGenerator<Score> {
  const { settings, variables } = config;
  const { effort } = resolveEffort({ own: null, ownSource: 'chat', model: model.name, agent: settings.agent });
  const timeoutMs = durationMs(settings.agent.request_timeout);
  const common = { model, variables, effort, timeoutMs, signal: new AbortController().signal };
  for (const [group, scenarios] of Object.entries(SCENARIOS)) {
    for (const scenario of scenarios) {
      const startedAt = performance.now();
      let tokens = 0;
      const ask: Ask = async (request) => {
        const reply = await completeWithRetries({ ...common, ...request }, settings.agent.request_attempts);
        tokens += reply.tokens.input_tokens + reply.tokens.output_tokens;
        return reply.message;
      };
      const fault = faultOf(scenario.expect, await rehearse(scenario, config, ask)) ?? null;
      const { name, message } = scenario;
      yield { group, name, message, fault, duration_ms: Math.round(performance.now() - startedAt), tokens };
    }
  }
}

async function completeWithRetries(request: ModelRequest, attempts: number): Promise<ModelReply> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await complete(request);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      const isRetryable = error.kind === 'rate-limit' || error.kind === 'transient';
      if (!isRetryable || attempt >= attempts) throw new BelfryError('unavailable', error.message);
      await sleep(Math.min(error.retryAfterMs ?? attempt * SECOND, MINUTE));
    }
  }
}
