import { existsSync } from 'node:fs';
import type { Config } from '../config/config';
import { findHome } from '../config/home';
import type { Diagnosis, DoctorQuery } from '../domain/status/status';
import { diagnoseStopped } from '../services/doctor';
import { assertPortFree } from '../temporal/embedded';
import { installedTemporal } from '../temporal/embedded/find-temporal';
import { pidFile } from '../temporal/embedded/leftover';
import { LOOPBACK } from '../temporal/embedded/server-command';
import { isDown } from './api';
import { openPlugins } from './serve/open-plugins';

export const diagnoseFromHere = (error: unknown, query: DoctorQuery): Promise<Diagnosis> =>
  diagnoseStopped(
    { home: findHome(), openPlugins, error, checkStart: (config) => checkStart(config, isDown(error)) },
    query,
  );

/** What `belfry up` would run into, with nothing started or installed. */
async function checkStart({ home, settings, variables }: Config, isStopped: boolean): Promise<string> {
  // A Belfry that refused the token holds the port itself.
  if (isStopped && !variables.BELFRY_URL) await assertPortFree(settings.http.host, settings.http.port, 'http.port');
  if (variables.TEMPORAL_ADDRESS) {
    const { clusterOf, connect } = await import('../temporal/connection.js');
    await (await connect(clusterOf(variables))).connection.close();
    return `${variables.TEMPORAL_ADDRESS} answered`;
  }
  // A server that was left behind holds its ports, and the next start takes it over.
  if (!existsSync(pidFile(home))) {
    await assertPortFree(LOOPBACK, settings.temporal.port, 'temporal.port');
    await assertPortFree(LOOPBACK, settings.temporal.ui_port, 'temporal.ui_port');
  }
  const program = installedTemporal(variables);
  return program ? `${program} is ready to start` : 'belfry up will install it';
}
