import { fault, faultOf, type Verdict, warning } from '../../domain/status/verdict';
import type { LoadedPlugin, Plugins } from '../plugins/plugins';

const MEND = 'Mend or remove it, and run: belfry restart';

/** By subject. A plugin that is gone is a fault only of what still needs it. */
export function pluginChecks(plugins?: Plugins): Record<string, () => Verdict | Promise<Verdict>> {
  if (!plugins) return {};
  const failed = plugins.absent.filter(({ source }) => source);
  return Object.fromEntries([
    ...plugins.loaded.map((plugin) => [`Plugin "${plugin.name}"`, () => checkLoaded(plugins, plugin)]),
    ...failed.map(({ name, problem }) => [
      `Plugin "${name}"`,
      () => [problem.endsWith(MEND) ? fault(problem.slice(0, -MEND.length - 1), MEND) : faultOf(problem, MEND)],
    ]),
  ]);
}

async function checkLoaded(plugins: Plugins, { name, call, isEdited }: LoadedPlugin): Promise<Verdict> {
  if (isEdited()) return [warning('Its file has changed since Belfry started.', 'Run: belfry restart')];
  const trouble = await plugins.troubleOf(name);
  try {
    // Also shows whether its thread answers, and has its secrets.
    await call({ to: 'check' });
  } catch (error) {
    return [faultOf(error, MEND)];
  }
  return trouble ? [(trouble.stopped ? fault : warning)(trouble.message, MEND)] : 'loaded';
}
