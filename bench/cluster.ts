// What a task costs on PostgreSQL, with a Temporal server that Belfry does not run.
import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import pg from 'pg';
import { freePorts, until } from '../test/support/waiting';
import { type BelfrySubject, type Setup, withBelfry } from './belfry';
import { promise } from './measures';
import { cpuDuring, sum } from './processes';
import { repeat, rounded } from './stats';

export const CLUSTER_TASKS = 200;

/** Each for one task, from its making to its send. */
export interface ClusterCost {
  cpu_ms: { belfry: number; temporal: number; postgres: number };
  transactions: number;
  wal_bytes: number;
  state_transitions: number;
}

/** Five a second, which two cores keep up with. */
async function doTasks({ stage, scheduleTask: schedule }: BelfrySubject, count: number): Promise<void> {
  const arrival = (ticket: string): Promise<number> => stage.answered(ticket);
  await Promise.all((await promise({ count, leadMs: 3000 + count * 100, gapMs: 200, schedule, arrival })).lateness);
  // The workflows end after their sends.
  await delay(3000);
}

async function transitionsOf(address: string): Promise<number> {
  const connection = await Connection.connect({ address });
  const { workflow } = new Client({ connection });
  const ids: string[] = [];
  for await (const { workflowId } of workflow.list()) ids.push(workflowId);
  const described = await repeat(ids.length, (index) => workflow.getHandle(ids[index]).describe());
  await connection.close();
  return sum(described.map(({ raw }) => Number(raw.workflowExecutionInfo?.stateTransitionCount)));
}

export async function measureCluster(setup: Setup, home: string): Promise<ClusterCost> {
  const url = process.env.TEST_POSTGRES_URL;
  if (!url) throw new Error('This needs PostgreSQL: scripts/with-postgres.sh npm run bench -- --cluster');
  mkdirSync(home, { recursive: true });
  const [port] = await freePorts(1);
  const address = `127.0.0.1:${port}`;
  const flags = ['--headless', '--ip', '127.0.0.1', '--port', `${port}`, '--db-filename', join(home, 'apart.db')];
  const env = { ...process.env, TEMPORAL_VERSION_CHECK_DISABLED: '1' };
  const temporal = spawn(setup.temporal, ['server', 'start-dev', ...flags], { env, stdio: 'ignore' });
  const database = new pg.Client(url);
  try {
    await until(() =>
      transitionsOf(address).then(
        () => true,
        () => false,
      ),
    );
    await database.connect();
    const ask = async (query: string): Promise<string> =>
      Object.values<string>((await database.query(query)).rows[0])[0];
    const postgres = Number.parseInt(
      readFileSync(join(await ask('show data_directory'), 'postmaster.pid'), 'utf8'),
      10,
    );
    const counts = async (): Promise<number[]> => [
      Number(await ask('select txid_current()')),
      Number(await ask("select pg_current_wal_lsn() - '0/0'")),
      await transitionsOf(address),
    ];
    const variables = { TEMPORAL_ADDRESS: address, BELFRY_DATABASE_URL: url };
    return await withBelfry({ ...setup, variables }, home, async (belfry) => {
      await belfry.service.start();
      await doTasks(belfry, 30);
      const before = await counts();
      const [[[, own], ofTemporal], ofPostgres] = await cpuDuring(postgres, () =>
        cpuDuring(Number(temporal.pid), () => cpuDuring(belfry.service.pid, () => doTasks(belfry, CLUSTER_TASKS))),
      );
      const each = (total: number): number => rounded(total / CLUSTER_TASKS);
      const [transactions, wal_bytes, state_transitions] = (await counts()).map((count, at) =>
        each(count - before[at]),
      );
      const cpu_ms = { belfry: each(sum(own)), temporal: each(sum(ofTemporal)), postgres: each(sum(ofPostgres)) };
      return { cpu_ms, transactions, wal_bytes, state_transitions };
    });
  } finally {
    temporal.kill();
    await database.end();
  }
}
