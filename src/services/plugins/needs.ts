import type { Rights } from '../../domain/agent/turn';
import { invalid } from '../../domain/errors';
import type { Core } from '../core';

type Named = Pick<Rights, 'tools' | 'allow'>;

/** Why work cannot be done, if it names a tool whose plugin is absent, among its tools or in a rule. */
export function whyLacksPlugin({ plugins, tools }: Pick<Core, 'plugins' | 'tools'>, work: Named): string | undefined {
  const allowed = work.allow.flatMap((rule) => /^tool:(.+)/.exec(rule)?.[1] ?? []);
  return [...(work.tools ?? []), ...allowed]
    .filter((name) => !tools.some((tool) => tool.name === name))
    .map((name) => plugins?.whyNoTool(name))
    .find(Boolean);
}

/** Without its tool, the model would make up an answer, and the work would pass for done. */
export function assertHasPlugins(core: Pick<Core, 'plugins' | 'tools'>, work: Named): void {
  const reason = whyLacksPlugin(core, work);
  if (reason) throw invalid(reason);
}
