import { isSetUp } from '../../channels/adapter';
import { CHANNELS } from '../../channels/registry';
import type { Config } from '../../config/config';
import { findHome, forgetAddress, publishAddress } from '../../config/home';
import { readNotifyMode } from '../../domain/deliveries/notice';
import { hasPeople } from '../../domain/people/people';
import { lockHome } from '../../lib/lock';
import { createLog } from '../../lib/log';
import { uiUrlOf } from '../../services/core';
import { assertPortFree } from '../../temporal/embedded';
import { isOffPath } from '../output';
import { Lifetime } from './lifetime';
import { openCore, readHome } from './open-core';
import { endRestart, takeRequests } from './requests';
import { AGAIN, startAgain, whenOrphaned } from './start-again';

/** Everything in one process. */
export async function up(): Promise<void> {
  const home = findHome();
  const lifetime = new Lifetime();
  whenOrphaned(() => lifetime.end('stop'));
  await lifetime.around(async () => {
    lifetime.onStop(lockHome(home).release);
    forgetAddress(home);
    lifetime.onStop(takeRequests(home, lifetime.end));
    // Whoever waits for a restart is not kept waiting by one that has failed.
    process.once('exit', (status) => status !== AGAIN && endRestart(home));
    const config = readHome(home);
    await serve(config, lifetime).catch((error: unknown) => {
      createLog(config).fatal({ error }, 'Belfry has failed');
      throw error;
    });
  });
  if (lifetime.request === 'restart') await startAgain();
}

async function serve(config: Config, lifetime: Lifetime): Promise<void> {
  await assertPortFree(config.settings.http.host, config.settings.http.port, 'http.port');
  const { core, cluster } = await openCore(config, lifetime);

  const worker = await (await import('../../worker.js')).startWorker(core, cluster);
  lifetime.onStop(worker.stop);
  const gateway = await (await import('../../server/gateway.js')).startGateway(core, worker.isRunning);
  lifetime.onStop(gateway.stop);
  lifetime.onStop(publishAddress(config.home, gateway.url));

  core.log.info({ url: gateway.url }, 'Belfry is up');
  console.log(banner(config, gateway.url, uiUrlOf(core)));
  if (lifetime.request !== 'restart') endRestart(config.home);
  await lifetime.serve(worker.done);
  const isRestart = lifetime.request === 'restart';
  core.log.info(isRestart ? 'Belfry is restarting' : 'Belfry is stopping');
  console.log(isRestart ? 'Restarting.' : 'Stopping. Whatever is promised will be kept when Belfry is up again.');
}

/** Both addresses, and what to try next. */
function banner(config: Config, url: string, uiUrl: string | null): string {
  const { home, settings } = config;
  const belfry = isOffPath() ? 'npx belfry' : 'belfry';
  const warnings = [
    readNotifyMode(settings.cron.notify_session).warning,
    ...CHANNELS.map(
      (channel) => isSetUp(channel, config) && !hasPeople(config.settings, channel) && channel.warning?.(config),
    ),
  ];
  return [
    'Belfry is up.',
    `  App and API      ${url}`,
    ...(uiUrl ? [`  Temporal Web UI  ${uiUrl}`] : []),
    `  Home             ${home.root}`,
    `  Model            ${settings.model?.name ?? 'none yet; reminders work without one'}`,
    `  Time zone        ${settings.timezone}`,
    ...warnings.filter(Boolean).map((warning) => `Warning: ${warning}`),
    '',
    'Try, in another terminal:',
    `  ${belfry} remind "in 10 seconds" "It works"`,
    `  ${belfry} open     (the web app, signed in)`,
    `  ${belfry} chat`,
    ...(settings.model ? [] : [`  ${belfry} init     (adds a model and a chat app)`]),
  ].join('\n');
}
