import type { Inheritance } from '../agent/turn';
import type { Settings } from '../settings/settings';
import { DEFAULT_CONTEXT_TOKENS, type ModelSettings } from './model';

type ModelChoice = Pick<Inheritance, 'model' | 'provider'>;

function firstChoice(settings: Settings, { model: name, provider }: ModelChoice): ModelSettings | undefined {
  const configured = [settings.model ?? [], settings.fallback_models].flat();
  const candidates = configured.filter((each) => !provider || each.provider === provider);
  if (!name) return candidates[0];
  const known = candidates.find((each) => each.name === name);
  if (known) return known;
  // An unlisted model borrows the address and key of a listed one at the same provider.
  if (candidates[0]) return { ...candidates[0], name, context_tokens: undefined, vision: undefined };
  return provider && provider !== 'custom' ? { provider, name } : undefined;
}

/** Ollama is asked for a window, so one that the owner has set for all models must reach it. */
export function sized({ agent: { context_tokens } }: Settings, model: ModelSettings): ModelSettings {
  const takesIt = model.provider === 'ollama' && !model.context_tokens && context_tokens !== DEFAULT_CONTEXT_TOKENS;
  return takesIt ? { ...model, context_tokens } : model;
}

/** The models to try, in order. Empty if there is none. */
export function modelsFor(settings: Settings, choice: ModelChoice): ModelSettings[] {
  const first = firstChoice(settings, choice);
  const fallbacks = settings.fallback_models.filter((each) => each !== first);
  return (first ? [first, ...fallbacks] : fallbacks).map((model) => sized(settings, model));
}

export const configuredModels = ({ model, fallback_models, vision_model, goals }: Settings): ModelSettings[] =>
  [model ?? [], fallback_models, vision_model ?? [], goals.judge_model ?? []].flat();
