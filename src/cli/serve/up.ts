import { assertPortFree } from '../../embedded';
import { publishAddress } from '../../home/address';
import { findHome, prepareHome } from '../../home/home';
import { lockHome } from '../../home/lock';
import { banner } from './banner';
import { Lifetime } from './lifetime';
import { openCore, readHome } from './open-core';

/** Everything in one process. */
export async function up(): Promise<void> {
  const lifetime = new Lifetime();
  await lifetime.around(async () => {
    const home = findHome();
    prepareHome(home);
    lifetime.onStop(lockHome(home).release);
    const config = readHome(home);
    await assertPortFree(config.settings.http.host, config.settings.http.port, 'http.port');
    const { core, cluster } = await openCore(config, lifetime);

    const worker = await (await import('../../worker.js')).startWorker(core, cluster);
    lifetime.onStop(worker.stop);
    const gateway = await (await import('../../server/gateway.js')).startGateway(core, worker.isRunning);
    lifetime.onStop(gateway.stop);
    lifetime.onStop(publishAddress(home, gateway.url));

    core.log.info({ url: gateway.url }, 'Belfry is up');
    console.log(banner(config, gateway.url, core.uiUrl));
    await lifetime.serve(worker.done);
    console.log('Stopping. Whatever is promised will be kept when Belfry is up again.');
  });
}
