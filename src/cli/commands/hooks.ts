import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Webhook } from '../../domain/deliveries/webhook';
import type { Hook } from '../../domain/follow-ups/hook';
import { api, POLL_MS } from '../api';
import { jsonCommand } from '../flags';
import { type Columns, FAILED, type JsonOption, print, show, showList, time } from '../output';
import { deliveryLines } from '../views/deliveries';

/** Longer than one try may take. */
const PATIENCE_MS = 25_000;

const COLUMNS: Columns<Webhook> = {
  NAME: ({ name }) => name,
  ADDRESS: ({ origin }) => origin,
  EVENTS: ({ events }) => events.join(', '),
  LAST: ({ problem, recent_deliveries: [last] }) =>
    problem ?? (last && `${last.type}: ${last.status}${last.error ? ` (${last.error})` : ''}`),
};

export function addWebhookCommands(program: Command): void {
  const webhook = program.command('webhook').description('Other systems that Belfry tells of results and events');
  jsonCommand(webhook, 'list', 'List the webhooks, and how the last request to each went').action(
    async (options: JsonOption) =>
      showList(options, await api().webhooks.list(), COLUMNS, 'There are no webhooks. Add them to config.yaml.'),
  );
  jsonCommand(webhook, 'test <name>', 'Send a signed test event, and show how the first try went').action(test);
  webhook
    .command('secret')
    .description('Print a new signing secret')
    .action(async () => {
      const { SECRET_PREFIX } = await import('../../channels/webhook/channel.js');
      const { randomBytes } = await import('node:crypto');
      print(SECRET_PREFIX + randomBytes(32).toString('base64'));
    });
}

async function test(name: string, options: JsonOption): Promise<void> {
  const { webhooks } = api();
  let delivery = await webhooks.test(name);
  for (let leftMs = PATIENCE_MS; leftMs > 0 && delivery.status === 'pending' && !delivery.error; leftMs -= POLL_MS) {
    await delay(POLL_MS);
    const recent = (await webhooks.list()).items.flatMap((each) => each.recent_deliveries);
    delivery = recent.find(({ id }) => id === delivery.id) ?? delivery;
  }
  show(options, delivery, () => deliveryLines([delivery]).join(''));
  if (delivery.status !== 'delivered') process.exitCode = FAILED;
}

const hookColumns = (zone: string): Columns<Hook> => ({
  POST: ({ path }) => path,
  JOB: ({ job }) => job,
  WAITING: ({ waiting }) => waiting.length,
  'LAST CALL': ({ last_called_at }) => time(last_called_at, zone),
  SECRET: ({ secret_env, has_secret }) => (has_secret ? secret_env : `missing: set ${secret_env} in .env`),
});

export function addHooksCommand(program: Command): void {
  const none = 'There are none. Declare them under hooks in config.yaml.';
  jsonCommand(program, 'hooks', 'List the hooks through which other systems run a job or end a wait').action(
    async (options: JsonOption) => {
      const belfry = api();
      const [hooks, { timezone }] = await Promise.all([belfry.hooks.list(), belfry.status()]);
      showList(options, hooks, hookColumns(timezone), none);
    },
  );
}
