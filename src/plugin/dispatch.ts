// Hands one of Belfry's calls to the function of the plugin that it is for.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { invalid, notFound } from '../domain/errors';
import type { Fields } from '../domain/json';
import type { CallOptions, PluginCall } from '../domain/plugins/calls';
import { validate } from '../domain/validate';
import type { Context, Event, Inbox, Plugin } from './index';

/** The part of a context that does not depend on the call. */
export type Surroundings = Omit<Context, 'key' | 'signal'>;

/** A mistyped key is refused, as it is anywhere else in config.yaml. */
export function readSettings({ settings: schema = z.object({}) }: Plugin, written: Fields): unknown {
  const isStripping = schema instanceof z.ZodObject && !schema.def.catchall;
  return validate(isStripping ? schema.strict() : schema, written, 'settings');
}

export async function dispatch(
  plugin: Plugin,
  surroundings: Surroundings,
  { to, name = '', input, key = randomUUID() }: PluginCall,
  { signal = new AbortController().signal, lend }: CallOptions = {},
): Promise<unknown> {
  const context: Context = { ...surroundings, key, signal };
  // The file is read anew when its thread starts again, and may have changed.
  const present = <Part>(part: Part | undefined): Part => {
    if (part) return part;
    throw notFound('The plugin has changed since Belfry started. Run: belfry restart');
  };
  const { tools, commands, events, routes, channel } = plugin;
  switch (to) {
    case 'approval': {
      const tool = present(tools?.[name]);
      const shown = await tool.toApprove?.(validate(tool.args, input), context);
      return shown === undefined ? shown : textFrom('toApprove', shown);
    }
    case 'tool': {
      const tool = present(tools?.[name]);
      const result = await tool.run(validate(tool.args, input), context);
      return typeof result === 'string' ? result : (JSON.stringify(result) ?? '');
    }
    case 'command':
      return textFrom(`/${name}`, await present(commands?.[name]).run(input as never, context));
    case 'event':
      return void (await present(events?.[name as Event['type']])(input as Event, context));
    case 'route':
      return JSON.stringify(await present(routes?.[name]).run(input as never, context)) ?? 'null';
    case 'send': {
      const id: unknown = await present(channel).send(input as never, context);
      // The message is out, so another try would only send it again.
      if (typeof id !== 'string' && typeof id !== 'number') throw invalid("The plugin's send gave no message id.");
      return String(id);
    }
    case 'edit':
      return void (await channel?.edit?.(input as never, context));
    case 'receive':
      return void (await channel?.receive?.(lend as unknown as Inbox, context));
    case 'download':
      return channel?.download?.(input as string, context);
    case 'check':
      return void (await plugin.check?.(context));
  }
}

function textFrom(what: string, result: unknown): string {
  if (typeof result === 'string' && /\S/.test(result)) return result;
  throw new Error(`${what} gave no text`);
}
