import type { Deps } from '../../activities/deps';
import { CHANNELS } from '../../channels/registry';
import { type Config, type Variables, whenChanged } from '../../config/config';
import type { Home } from '../../config/home';
import { LiveConfig } from '../../config/live';
import { loadConfig } from '../../config/load-config';
import { ensureSecret } from '../../config/variables';
import { HOST_QUEUE, TASK_QUEUE } from '../../domain/workflows/ids';
import { createLog } from '../../lib/log';
import { setUpNetwork } from '../../lib/network';
import type { Core } from '../../services/core';
import { openStore } from '../../store/open';
import { settleTies } from '../../store/ties';
import type { Cluster } from '../../temporal/connection';
import { startEmbedded, watchClock } from '../../temporal/embedded';
import type { Lifetime } from './lifetime';
import { openPlugins } from './open-plugins';

type Tools = Pick<Deps, 'tools'>;

/** A generated secret that is `inUse` and has dropped out of `.env` is written back, or its users would be locked out. */
export function readHome(home: Home, inUse: Variables = {}): Config {
  ensureSecret(home, 'BELFRY_API_TOKEN', inUse.BELFRY_API_TOKEN);
  for (const { name, generated } of CHANNELS.flatMap(({ secrets = [] }) => secrets))
    if (generated) ensureSecret(home, name, inUse[name]);
  return loadConfig(home);
}

/** Opens the store, and connects to the cluster that TEMPORAL_ADDRESS names, or else starts the embedded server. */
export async function openCore(atStart: Config, lifetime: Lifetime): Promise<{ core: Core & Tools; cluster: Cluster }> {
  const { variables } = atStart;
  const config = new LiveConfig(atStart, readHome);
  setUpNetwork(variables);
  whenChanged(
    config,
    () => config.variables,
    () => setUpNetwork(config.variables),
  );
  const log = createLog(config);
  const onCluster = Boolean(variables.TEMPORAL_ADDRESS);
  const store = await openStore(config, { shared: onCluster });
  lifetime.onStop(() => store.close());
  await settleTies(store, config.settings.timezone);

  const embedded = onCluster
    ? undefined
    : await startEmbedded(config, { log, onProgress: console.error, meanwhile: loadAhead });
  if (embedded) lifetime.onStop(embedded.stop);
  const { clusterOf, connect, setRetention } = await import('../../temporal/connection.js');
  const cluster = clusterOf(variables, embedded?.address);
  const temporal = await connect(cluster);
  lifetime.onStop(() => temporal.connection.close());
  if (embedded) {
    const keep = (): string => config.settings.history.keep;
    await setRetention(temporal, keep());
    whenChanged(config, keep, () =>
      setRetention(temporal, keep()).catch((error: unknown) => log.warn({ error }, 'Could not apply history.keep')),
    );
  }

  const hostQueue = onCluster ? HOST_QUEUE : TASK_QUEUE;
  const { plugins, tools } = await openPlugins({ config, store, log });
  lifetime.onStop(() => plugins?.stop());
  for (const { name, manifest } of plugins?.loaded ?? []) await store.plugins.noteLoaded(name, manifest);
  const core: Core & Tools = {
    config,
    store,
    temporal,
    log,
    tools,
    plugins,
    embeddedUiUrl: embedded?.uiUrl,
    hostQueue,
    upSinceMs: Date.now(),
  };
  lifetime.onStop(
    watchClock(({ fromMs, toMs }) => {
      // A sleep counts as downtime. And a start that now lay in the future would excuse all that is overdue.
      if (toMs > fromMs || toMs < core.upSinceMs) core.upSinceMs = toMs;
    }),
  );
  config.onChange(() => {
    log.info('The settings have changed');
    store.events.publish({ type: 'changed', what: 'settings', id: '' });
  });
  lifetime.onStop(config.watch((error) => void reportBadSettings(core, error)));
  return { cluster, core };
}

/** Loaded late, as it needs Temporal's client. */
async function reportBadSettings(core: Core, error: unknown): Promise<void> {
  core.log.error({ error }, 'The settings are bad, so the last good ones stay');
  const { tellOfBadSettings } = await import('../../services/doctor/settings.js');
  await tellOfBadSettings(core, error).catch((cause: unknown) => core.log.warn({ error: cause }, 'Could not say so'));
}

/** Loading the worker takes longer than the server's start, so the two overlap. A failure shows when it is needed. */
function loadAhead(): void {
  import('../../worker.js').catch(() => {});
}
