import { existsSync } from 'node:fs';
import { isSetUp, openAdapter } from '../../channels/adapter';
import type { Channel } from '../../channels/channel';
import { CHANNELS } from '../../channels/registry';
import type { Config } from '../../config/config';
import type { Home } from '../../config/home';
import { loadConfig } from '../../config/load-config';
import { redactor } from '../../config/redact';
import type { Diagnosis, DoctorQuery, Finding } from '../../domain/status/status';
import { faultOf, type Verdict } from '../../domain/status/verdict';
import { setUpNetwork } from '../../lib/network';
import { openStore } from '../../store/open';
import type { Store } from '../../store/store';
import type { Gateway } from '../core';
import { adapterOf } from '../deliveries/hosts';
import { checkAgents } from './a2a';
import { checkMcpServers, checkSkills, checkSoul, checkWeb } from './agent';
import { checkDisk } from './disk';
import { checkHeartbeats, checkJobs } from './jobs';
import { checkModels } from './models';
import { pluginChecks } from './plugins';
import { checkPromises } from './promises';
import { checkSandbox } from './sandbox';
import { checkSettings, unreadableSettings } from './settings';
import { checkVoice } from './voice';

/** By subject, in the order of the report. */
type Checks = Record<string, () => Verdict | Promise<Verdict>>;

const RESTART = 'Restart Belfry; logs/belfry.log in its home has the cause.';
const MEND_STORE = 'Check the disk and the database, or restore a backup.';

/** Examines the Belfry that runs in this process. */
export function diagnose(gateway: Gateway, query: DoctorQuery): Promise<Diagnosis> {
  const { config, store, upSinceMs } = gateway;
  const health = gateway.health();
  const part = (name: 'temporal' | 'worker' | 'store', fix: string) => async (): Promise<Verdict> => {
    const verdict = (await health).checks[name];
    return verdict === 'ok' ? 'working' : [faultOf(verdict, fix)];
  };
  return report(redactor(config), {
    Settings: () => checkSettings(config),
    Temporal: part('temporal', config.variables.TEMPORAL_ADDRESS ? 'Check the cluster at TEMPORAL_ADDRESS.' : RESTART),
    Worker: part('worker', RESTART),
    Store: part('store', MEND_STORE),
    Disk: () => checkDisk(config, store),
    ...externalChecks(config, query, gateway),
    ...pluginChecks(gateway.plugins),
    Promises: () => checkPromises(config, store, upSinceMs),
    Jobs: () => checkJobs(gateway),
    Heartbeats: () => checkHeartbeats(config, store),
  });
}

interface StoppedBelfry {
  home: Home;
  openPlugins(around: { config: Config; store?: Store }): Promise<Pick<Gateway, 'tools' | 'plugins'>>;
  /** Why the API could not be reached. */
  error: unknown;
  /** Says which Temporal a start would use, or throws what would keep it from starting. */
  checkStart(config: Config): Promise<string>;
}

/** Examines all that can be seen from the home alone. */
export async function diagnoseStopped(stopped: StoppedBelfry, query: DoctorQuery): Promise<Diagnosis> {
  const { home, openPlugins, error, checkStart } = stopped;
  const Belfry = (): Verdict => [faultOf(error, 'Check BELFRY_HOME and BELFRY_API_TOKEN, or restart Belfry.')];
  let config: Config;
  try {
    config = loadConfig(home);
  } catch (cause) {
    return report(String, { Settings: () => unreadableSettings(cause), Belfry });
  }
  setUpNetwork(config.variables);
  const hasStore = existsSync(home.store) || config.variables.BELFRY_DATABASE_URL;
  const opened = hasStore ? await openStore(config).catch((cause: unknown) => ({ cause })) : undefined;
  const store: Store | undefined = opened && 'cause' in opened ? undefined : opened;
  // A store that cannot be read is a finding of its own.
  const { tools, plugins } = await openPlugins({ config, store }).catch(() => openPlugins({ config }));
  try {
    return await report(redactor(config), {
      Belfry,
      Settings: () => checkSettings(config),
      'Next start': () => checkStart(config),
      Store: () => {
        if (opened && 'cause' in opened) return [faultOf(opened.cause, MEND_STORE)];
        return store?.check().then(() => 'working') ?? 'made at the first start';
      },
      Disk: () => checkDisk(config, store),
      ...externalChecks(config, query),
      ...pluginChecks(plugins),
      Promises: () => (store ? checkPromises(config, store) : []),
      Jobs: () => (store ? checkJobs({ config, store, tools, plugins }) : []),
      Heartbeats: () => (store ? checkHeartbeats(config, store) : []),
    });
  } finally {
    plugins?.stop();
    await store?.close();
  }
}

function externalChecks(config: Config, query: DoctorQuery, gateway?: Gateway): Checks {
  return {
    Model: () => checkModels(config, query),
    ...Object.fromEntries(
      CHANNELS.map((channel) => [subjectOf(channel), () => checkChannel(config, channel, gateway)]),
    ),
    Voice: () => checkVoice(config, query),
    Sandbox: () => checkSandbox(config),
    Web: () => checkWeb(config),
    'MCP servers': () => checkMcpServers(config),
    'Other agents': () => checkAgents(config),
    Skills: () => checkSkills(config),
    'SOUL.md': () => checkSoul(config),
  };
}

/** A plugin chooses its channel's label, which must not take the place of another check. */
const subjectOf = (channel: Channel): string =>
  'open' in channel ? `${channel.label} (${channel.scheme})` : channel.label;

export async function checkChannel(config: Config, channel: Channel, gateway?: Gateway): Promise<Verdict> {
  // Those that `init` only offers would make the report a list of what is not there.
  if (!isSetUp(channel, config)) return channel.setup === 'offered' ? [] : 'off';
  const status = (await gateway?.channels.statuses())?.find(({ scheme }) => scheme === channel.scheme);
  const adapter = await (gateway
    ? adapterOf({ config, store: gateway.store }, channel)
    : openAdapter(channel, { config }));
  const verdict = (await adapter.check?.(status)) ?? (channel.isSetUp || adapter.receive ? 'on' : []);
  const isWell = typeof verdict === 'string' || verdict.length === 0;
  return isWell && status?.error ? [faultOf(status.error, `Check the settings of ${channel.label}.`)] : verdict;
}

/** A check that throws is a fault of its own subject, and spoils no other. */
async function report(redact: (text: string) => string, checks: Checks): Promise<Diagnosis> {
  const findings: Finding[] = [];
  const passed: Diagnosis['passed'] = [];
  const running = Object.entries(checks).map(([subject, check]) => ({
    subject,
    verdict: Promise.resolve()
      .then(check)
      .catch((error: unknown) => [faultOf(error, 'Mend that, and run belfry doctor again.')]),
  }));
  for (const { subject, verdict } of running) {
    const seen = await verdict;
    if (typeof seen === 'string') passed.push({ subject, message: seen });
    else findings.push(...seen.map((problem) => ({ subject, ...problem, message: redact(problem.message) })));
  }
  findings.sort((a, b) => a.level.localeCompare(b.level));
  return { ok: findings.every(({ level }) => level !== 'fault'), findings, passed };
}
