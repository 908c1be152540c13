import { z } from 'zod';
import { EFFORTS, type Effort } from './model';

const LEVELS = EFFORTS.join(', ');

/** A level as people write it. `false` is there because YAML and JSON users reach for it to mean "off". */
export const EffortInput = z
  .union([z.enum(EFFORTS), z.literal(false)], { error: `expected a reasoning effort, one of: ${LEVELS}` })
  .transform((level): Effort => level || 'none')
  .pipe(z.enum(EFFORTS));

type EffortSource = 'job' | 'chat' | 'override' | 'default';

interface EffortQuestion {
  /** The job's or the chat's stored value, which may be anything. */
  own: unknown;
  ownSource: 'job' | 'chat';
  /** The model that fallback has chosen. */
  model: string;
  agent: { reasoning_effort?: Effort | undefined; reasoning_overrides: Readonly<Record<string, Effort>> };
}

interface ResolvedEffort {
  effort: Effort | null;
  source: EffortSource | null;
}

/** Whether a stored value is present and yet no level. */
export function isMalformedEffort(value: unknown): boolean {
  return !EffortInput.nullish().safeParse(value).success;
}

/** The job's or chat's level, then the model's override, then the default, then nothing. A malformed one is ignored. */
export function resolveEffort({ own, ownSource, model, agent }: EffortQuestion): ResolvedEffort {
  const level = EffortInput.safeParse(own).data;
  if (level) return { effort: level, source: ownSource };
  const override = Object.hasOwn(agent.reasoning_overrides, model) && agent.reasoning_overrides[model];
  if (override) return { effort: override, source: 'override' };
  return agent.reasoning_effort
    ? { effort: agent.reasoning_effort, source: 'default' }
    : { effort: null, source: null };
}
