import type { Config } from '../../config/config';
import { findHome, publishAddress } from '../../config/home';
import { invalid } from '../../domain/errors';
import { assertPortFree } from '../../temporal/embedded';
import { Lifetime } from './lifetime';
import { openCore, readHome } from './open-core';

function clusterConfig(role: string): Config {
  const config = readHome(findHome());
  if (config.variables.TEMPORAL_ADDRESS) return config;
  throw invalid(`belfry ${role} starts no Temporal server. Set TEMPORAL_ADDRESS, or run everything with: belfry up`);
}

/** One of any number of workers. */
export async function worker({ remote = false }: { remote?: boolean }): Promise<void> {
  const lifetime = new Lifetime();
  await lifetime.around(async () => {
    const { core, cluster } = await openCore(clusterConfig('worker'), lifetime);
    const running = await (await import('../../worker.js')).startWorker(core, cluster, !remote);
    lifetime.onStop(running.stop);
    console.log(`The worker is up, on ${cluster.connection.address}.`);
    await lifetime.serve(running.done);
  });
}

/** One of any number of gateways. */
export async function gateway({ port }: { port?: number }): Promise<void> {
  const lifetime = new Lifetime();
  await lifetime.around(async () => {
    const config = clusterConfig('gateway');
    const { http } = config.settings;
    await assertPortFree(http.host, port ?? http.port, port ? '--port' : 'http.port');
    const { core } = await openCore(config, lifetime);
    const running = await (await import('../../server/gateway.js')).startGateway(core, undefined, port);
    lifetime.onStop(running.stop);
    if (!port) lifetime.onStop(publishAddress(config.home, running.url));
    console.log(`The gateway is up, at ${running.url}.`);
    await lifetime.serve();
  });
}
