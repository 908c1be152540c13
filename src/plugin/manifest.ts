// Checks what a plugin's file exports, which no compiler may have seen, and describes it.
import { z } from 'zod';
import { EVENT_TYPES } from '../domain/deliveries/event-types';
import { invalid } from '../domain/errors';
import { text } from '../domain/fields';
import { isFields } from '../domain/json';
import { VariableName } from '../domain/models/model';
import type { Manifest } from '../domain/plugins/plugin';
import { validate } from '../domain/validate';

const Callable = z.custom((value) => typeof value === 'function', 'expected a function');
const ObjectSchema = z.instanceof(z.ZodObject, { error: 'expected z.object({ … })' });
const Name = z.string().regex(/^[a-z][a-z\d_]{0,31}$/, 'expected up to 32 lower-case letters, digits and underscores');
const RouteName = z
  .string()
  .regex(/^(GET|POST|PUT|PATCH|DELETE) (\/([\w-]+|:\w+))+$/, 'expected a method and a path, such as GET /places/:name');

const Tool = z.strictObject({
  label: text(80),
  description: text(4000),
  effects: z.array(z.enum(['reads-outside', 'lasting', 'needs-host'])),
  args: ObjectSchema,
  toApprove: Callable.optional(),
  run: Callable,
});

const Channel = z
  .strictObject({
    label: text(40),
    abilities: z.array(z.enum(['markdown', 'buttons', 'files', 'idempotent'])).default([]),
    limits: z
      .strictObject({ textLength: z.int().min(200).optional(), fileBytes: z.int().min(1).optional() })
      .optional(),
    private: z.union([z.boolean(), z.instanceof(RegExp, { error: 'expected a regular expression' })]).optional(),
    send: Callable,
    edit: Callable.optional(),
    receive: Callable.optional(),
    download: Callable.optional(),
  })
  .refine(({ abilities, receive }) => receive || !abilities.includes('buttons'), 'buttons need receive, for their taps')
  .refine(
    ({ abilities, receive, download }) => Boolean(download) === Boolean(receive && abilities.includes('files')),
    'a channel has download if, and only if, it has receive and the ability files',
  );

const Exported = z.strictObject({
  settings: ObjectSchema.optional(),
  secrets: z.array(VariableName).default([]),
  tools: z.record(Name, Tool).default({}),
  commands: z
    .record(Name, z.strictObject({ description: text(200), usage: text(80).optional(), run: Callable }))
    .default({}),
  events: z.partialRecord(z.enum([...EVENT_TYPES, 'job.result', 'job.alert']), Callable).default({}),
  routes: z
    .record(
      RouteName,
      z.strictObject({ scope: z.enum(['read', 'schedule', 'chat', 'admin']).default('admin'), run: Callable }),
    )
    .default({}),
  channel: Channel.optional(),
  app: text(500).optional(),
  check: Callable.optional(),
});

export function manifestOf(exported: unknown): Manifest {
  if (!isFields(exported)) throw invalid('Its default export is no plugin. Write: export default definePlugin({ … })');
  const { secrets, tools, commands, events, routes, channel, app } = validate(Exported, exported);
  return {
    secrets,
    tools: Object.entries(tools).map(([name, { label, description, effects, args, toApprove }]) => ({
      name,
      label,
      description,
      effects,
      args: z.toJSONSchema(args, { io: 'input' }),
      asks: Boolean(toApprove),
    })),
    commands: Object.entries(commands).map(([name, { description, usage }]) => ({ name, description, usage })),
    events: Object.keys(events),
    routes: Object.entries(routes).map(([route, { scope }]) => ({ route, scope })),
    channel: channel && describeChannel(channel),
    app,
  };
}

function describeChannel(channel: z.output<typeof Channel>): Manifest['channel'] {
  const { label, abilities, limits, edit, receive } = channel;
  const ids = channel.private === true ? /^/ : channel.private || undefined;
  const privateIds = ids && { source: ids.source, flags: ids.flags };
  return { label, abilities, limits, private: privateIds, edits: Boolean(edit), receives: Boolean(receive) };
}
