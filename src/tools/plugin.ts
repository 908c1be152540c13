import { z } from 'zod';
import type { Manifest } from '../domain/plugins/plugin';
import { asData } from '../domain/text';
import type { LoadedPlugin } from '../services/plugins/plugins';
import { isOnline } from './lib/limits';
import { fitOutput } from './lib/output';
import type { Tool } from './tool';

/** One of a plugin's tools, as a tool like any other. */
export function pluginTool({ name: plugin, call }: LoadedPlugin, declared: Manifest['tools'][number]): Tool {
  const { name, label, description, effects, asks } = declared;
  const toApprove: Tool['toApprove'] = async (input, { key, signal }) =>
    (await call({ to: 'approval', name, input, key }, { signal })) as string | undefined;
  return {
    name,
    label,
    description,
    effects,
    // For the model, and to mend what it writes. The plugin's own schema has the last word.
    args: z.fromJSONSchema({ additionalProperties: false, ...declared.args }),
    // Nothing keeps a plugin off the internet.
    offered: isOnline,
    ...(asks && { toApprove, ruleFor: () => `tool:${name}` }),
    async run(input, context) {
      const { key, signal } = context;
      const result = String(await call({ to: 'tool', name, input, key }, { signal }));
      const text = await fitOutput(context, result || '(no output)');
      return effects.includes('reads-outside') ? asData(`plugin ${plugin}`, text) : text;
    },
  };
}
