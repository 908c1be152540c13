import { type Kysely, sql } from 'kysely';
import { BelfryError } from '../../domain/errors';
import { attachments } from './attachments';
import { chats } from './chats';
import type { Engine, Migration } from './columns';
import { conversions } from './conversions';
import { jobDecisions } from './job-decisions';
import { jobSources } from './job-sources';
import { memory } from './memory';
import { plugins } from './plugins';
import { promises } from './promises';
import { SINCE_0_1_0 } from './since-0-1-0';
import { totals } from './totals';

/** A store's version is how many of these it has had. Add to the end; never change one that is released. */
const MIGRATIONS: Migration[] = [
  chats,
  promises,
  memory,
  conversions,
  attachments,
  totals,
  jobDecisions,
  jobSources,
  ...SINCE_0_1_0,
  plugins,
];

export const STORE_VERSION = MIGRATIONS.length;

async function storedVersion(db: Kysely<unknown>): Promise<number> {
  const tables = await db.introspection.getTables();
  if (!tables.some(({ name }) => name === 'store_version')) return 0;
  const { rows } = await sql<{ version: number }>`select version from store_version`.execute(db);
  const version = rows[0]?.version ?? 0;
  if (version <= STORE_VERSION) return version;
  throw new BelfryError(
    'conflict',
    `The store has version ${version}, from a newer Belfry; this one reads up to ${STORE_VERSION}. Nothing was changed. Upgrade Belfry.`,
  );
}

/** Kysely's own migrator runs SQLite's migrations outside a transaction, so a crash could leave half of one. */
export async function migrate(db: Kysely<unknown>, engine: Engine): Promise<void> {
  if ((await storedVersion(db)) === STORE_VERSION) return;
  await db.transaction().execute(async (transaction) => {
    // Either statement makes a second process that is starting now wait here.
    if (engine === 'postgres') await sql`select pg_advisory_xact_lock(8722)`.execute(transaction);
    await sql`create table if not exists store_version (version integer not null)`.execute(transaction);
    await sql`insert into store_version select 0 where not exists (select 1 from store_version)`.execute(transaction);
    for (const migration of MIGRATIONS.slice(await storedVersion(transaction))) await migration(transaction, engine);
    await sql`update store_version set version = ${STORE_VERSION}`.execute(transaction);
  });
}
