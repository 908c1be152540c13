import { join } from 'node:path';
import { type Logger, NativeConnection, Runtime, Worker, type WorkerOptions } from '@temporalio/worker';
import { createActivities } from './activities';
import type { Deps } from './activities/deps';
import { isSetUp, openAdapter } from './channels/adapter';
import { CHANNELS } from './channels/registry';
import { whenChanged } from './config/config';
import { redactor } from './config/redact';
import { TASK_QUEUE } from './domain/workflows/ids';
import type { Log } from './lib/log';
import { hasSandbox } from './lib/sandbox/probe';
import { startPruning } from './services/jobs/pruning';
import { keepReconciled } from './services/reconcile';
import { hurryReminders } from './services/reconcile/hurry';
import { whileHolding } from './store/roles';
import type { Cluster } from './temporal/connection';

export interface RunningWorker {
  isRunning(): boolean;
  /** Settles when the worker has stopped; rejects if it stopped by itself. */
  done: Promise<unknown>;
  stop(): Promise<void>;
}

/** Calls carry little but ids. To gzip one takes time at both ends, and a third of a megabyte that fragments the heap. */
export const UNCOMPRESSED = { grpcCompression: { codec: 'none' } } as const;

export const TUNING = {
  // The one public way to lift the 5 s limit on a workflow's step. A process that is frozen for longer in the midst of
  // one has that step cut off as it thaws, which makes Node abort. It also saves a thread with its own copy of the SDK.
  debugMode: true,
  // After a crash, a workflow's next task waits this long for the dead worker before another may take it.
  stickyQueueScheduleToStartTimeout: '1s',
  // A heartbeat is also how an activity hears of /stop.
  maxHeartbeatThrottleInterval: '1s',
  // Activities mostly wait on the network, and a chat must never queue behind runs.
  maxConcurrentActivityTaskExecutions: 500,
  // A task's timeout runs from when it is taken. Take a whole backlog at once, and on a slow machine none ends in time.
  // And only what waits in the server's queue can be passed by a chat. Four keep the one thread busy.
  maxConcurrentWorkflowTaskExecutions: 4,
  maxCachedWorkflows: 250,
  shutdownGraceTime: '2s',
} satisfies Partial<WorkerOptions>;

/** There a task also waits on the network, so it takes more of them to keep a worker busy. */
const ON_A_CLUSTER = { maxConcurrentWorkflowTaskExecutions: 8 } satisfies Partial<WorkerOptions>;

/** Longer than `shutdownGraceTime`, so that a tool call has been cancelled by then. */
const PLUGIN_GRACE_MS = 4000;

/** `isHost` is false for a worker on a machine that lacks the home's scripts and workspace. */
export async function startWorker(core: Omit<Deps, 'redact'>, cluster: Cluster, isHost = true): Promise<RunningWorker> {
  const { config, log } = core;
  // The process that owns this worker decides when it stops.
  Runtime.install({
    logger: forTemporal(log),
    shutdownSignals: [],
    telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } },
  });

  // Loaded now, so that the first reminder does not wait for a channel's library. A failure shows when it is used.
  for (const channel of CHANNELS) if (isSetUp(channel, config)) openAdapter(channel, { config }).catch(() => {});
  const deps = {
    ...core,
    get upSinceMs(): number {
      return core.upSinceMs;
    },
    redact: redactor(config),
  };

  // Begins the record of changed folders now, before the owner puts anything in the workspace.
  const beginSandbox = (): boolean => isHost && hasSandbox(config);
  beginSandbox();
  config.onChange?.(beginSandbox);

  // A start, a new key or another model may be what parked work waits for.
  const wakeParked = (): Promise<unknown> =>
    core.store.modelOutages.retryAll().catch((error: unknown) => log.warn({ error }, 'Could not wake parked work'));
  await wakeParked();
  config.onChange?.(wakeParked);
  const connection = await NativeConnection.connect({ ...cluster.connection, ...UNCOMPRESSED });
  const { namespace, dataConverter } = cluster;
  const tuning = { ...TUNING, ...(config.variables.TEMPORAL_ADDRESS && ON_A_CLUSTER) };
  const common = { ...tuning, connection, namespace, dataConverter, activities: createActivities(deps) };
  const workflowBundle = { codePath: join(__dirname, 'workflow-bundle.js') };
  const workers = [await Worker.create({ ...common, taskQueue: TASK_QUEUE, workflowBundle })];
  if (isHost && core.hostQueue !== TASK_QUEUE)
    workers.push(await Worker.create({ ...common, taskQueue: core.hostQueue }));

  const running = (): Worker[] => workers.filter((worker) => worker.getState() === 'RUNNING');
  const done = Promise.all(workers.map((worker) => worker.run())).finally(() =>
    Promise.allSettled([...core.tools.map((tool) => tool.close?.(config)), connection.close()]),
  );
  startPruning(core);
  whenChanged(
    config,
    () => [config.settings.history, config.settings.cron.keep_runs],
    () => startPruning(core),
  );
  const stopping = new AbortController();
  void whileHolding(config, 'reconcile', stopping.signal, async (signal) => {
    await Promise.all([keepReconciled(core, signal), hurryReminders(core, signal)]);
  });
  return {
    isRunning: () => running().length === workers.length,
    done,
    async stop(): Promise<void> {
      stopping.abort();
      for (const worker of running()) worker.shutdown();
      // A send is not cancelled, so one that hangs in a plugin is cut off. It is tried again after the next start.
      const cutOff = setTimeout(() => core.plugins?.stop(), PLUGIN_GRACE_MS);
      await done.finally(() => clearTimeout(cutOff));
    },
  };
}

/** Temporal's own chatter is a level quieter in Belfry's log. */
function forTemporal(log: Log): Logger {
  const levels = { TRACE: 'trace', DEBUG: 'trace', INFO: 'debug', WARN: 'warn', ERROR: 'error' } as const;
  // Belfry has a line of its own for a send that fails, and a task token tells a reader nothing.
  const write: Logger['log'] = (level, message, { taskToken, ...meta } = {}) =>
    log[meta.activityType === 'send' && level === 'WARN' ? 'debug' : levels[level]](meta, message);
  const at =
    (level: keyof typeof levels): Logger['info'] =>
    (message, meta) =>
      write(level, message, meta);
  return { log: write, trace: at('TRACE'), debug: at('DEBUG'), info: at('INFO'), warn: at('WARN'), error: at('ERROR') };
}
