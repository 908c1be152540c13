// The migrations since release 0.1.0. Each is a version of the store, so they stay apart and in this order.

import { type Kysely, sql } from 'kysely';
import { a2a } from './a2a';
import { access } from './access';
import { createTables, type Migration } from './columns';
import { plugins } from './plugins';

async function addText({ schema }: Kysely<unknown>, table: string, ...columns: string[]): Promise<void> {
  for (const column of columns) await schema.alterTable(table).addColumn(column, 'text').execute();
}

function addCount({ schema }: Kysely<unknown>, table: string, column: string): Promise<void> {
  const altered = schema.alterTable(table);
  return altered.addColumn(column, 'bigint', (count) => count.notNull().defaultTo(0)).execute();
}

function addIndex({ schema }: Kysely<unknown>, table: string, ...columns: string[]): Promise<void> {
  const name = `${table}_by_${columns.join('_')}`;
  return schema.createIndex(name).on(table).columns(columns).execute();
}

const outages = createTables({
  model_outages: {
    columns: { route: 'key', kind: 'text', reason: 'text', since: 'text', retry_at: 'text', probed_until: 'text?' },
  },
});

const recovery: Migration = async (db, engine) => {
  await outages(db, engine);
  await addCount(db, 'follow_ups', 'revision');
  await addCount(db, 'jobs', 'revision');
  await addCount(db, 'messages', 'unanswered');
  await addText(db, 'jobs', 'pause_reason');
  await addText(db, 'deliveries', 'retry_at');
  await addText(db, 'prompts', 'tapped');
  await addText(db, 'turns', 'waiting_for');
  await addIndex(db, 'messages', 'unanswered');
  await addIndex(db, 'turns', 'status');
  await addIndex(db, 'runs', 'status');
};

/** What pruning needs to find quiet work by its time, and to note what it has removed. */
const quietWork: Migration = async (db) => {
  await db.schema.alterTable('runs').addColumn('history_deleted', 'bigint').execute();
  await db.schema.alterTable('saved_calls').addColumn('calls', 'bigint').execute();
  await addIndex(db, 'runs', 'job_id', 'slot');
  await addIndex(db, 'turns', 'kind', 'started_at');
};

const scriptFailures: Migration = async (db) => {
  await addText(db, 'runs', 'script_stderr', 'script_failure');
  // As text, which both databases can do, and which a definition that is damaged does not stop.
  await sql`update jobs set definition = '{"on_script_failure":"alert",' || substr(definition, 2)
    where definition like '{"%'`.execute(db);
};

const refusals: Migration = (db) => addText(db, 'runs', 'refusals');

const messageParts: Migration = (db) => addText(db, 'messages', 'parts', 'sender', 'sent_at');

const peopleTables = createTables({
  proposals: {
    columns: { id: 'key', chat: 'text', maker: 'text', text: 'text', change: 'text', state: 'text', at: 'text' },
    indexes: [['maker'], ['state']],
  },
  invites: { columns: { hash: 'key', name: 'text', settings: 'text', expires_at: 'text', used_by: 'text?' } },
});

/** Who made each thing, and what is a member's. */
const people: Migration = async (db, engine) => {
  await peopleTables(db, engine);
  await addText(db, 'follow_ups', 'member', 'maker', 'made_in', 'recipients', 'done_by');
  await addText(db, 'changes', 'member', 'maker', 'made_in');
  await addText(db, 'facts', 'member');
  await addText(db, 'model_calls', 'member');
  await addText(db, 'prompts', 'call', 'rule', 'tapped_by');
  // Partial, so that it costs nothing where there are no members.
  await sql`create index model_calls_by_member on model_calls (member, day) where member is not null`.execute(db);
};

const unconfirmedSends: Migration = (db) => addCount(db, 'deliveries', 'unconfirmed');

const pictureTable = createTables({
  pictures: {
    columns: { id: 'key', media_type: 'text', description: 'text?', at: 'text', data: 'text' },
    indexes: [['at']],
  },
});

const realModels: Migration = async (db, engine) => {
  await pictureTable(db, engine);
  await addText(db, 'transcripts', 'facts');
  await addCount(db, 'model_calls', 'estimated_calls');
  await addCount(db, 'daily_usage', 'estimated_calls');
};

const calendarTable = createTables({ calendar_feeds: { columns: { id: 'key', secret: 'text' } } });

const everydayPromises: Migration = async (db, engine) => {
  await calendarTable(db, engine);
  await addText(db, 'follow_ups', 'job_id', 'ends_at', 'done_at', 'tie');
  await addText(db, 'jobs', 'person', 'member', 'tie', 'skips');
  await sql`update jobs set tie = 'unknown'`.execute(db);
  // A delay seldom ends on the minute.
  await sql`update follow_ups set tie = case when due_at like '%:00.000Z' then 'unknown' else 'instant' end
    where finished_at is null`.execute(db);
  await addText(db, 'messages', 'follows', 'edits');
  await sql`create index messages_by_edits on messages (edits) where edits is not null`.execute(db);
  await sql`update jobs set definition = '{"reminder":null,"until_done":null,' || substr(definition, 2)
    where definition like '{"%'`.execute(db);
};

const backgroundTable = createTables({
  background: {
    // biome-ignore format: a table
    columns: {
      seq: 'seq', id: 'unique', kind: 'text', turn: 'text', call: 'text', root: 'text', chat: 'text', source: 'text',
      member: 'text?', maker: 'text', made_in: 'text', text: 'text', agent: 'text?', time_ms: 'int', room: 'int',
      status: 'text', exit_code: 'int?', output: 'text?', error: 'text?', told: 'int', started_at: 'text',
      finished_at: 'text?',
    },
    indexes: [['turn'], ['source'], ['agent'], ['told'], ['chat', 'kind']],
  },
});

const longWork: Migration = async (db, engine) => {
  await backgroundTable(db, engine);
  await db.schema.alterTable('turns').addColumn('resumes_at', 'bigint').execute();
};

const appTables = createTables({
  uploads: { columns: { id: 'key', name: 'text', data: 'text', at: 'text' } },
  hidden: { columns: { seq: 'seq', id: 'unique' } },
  job_blueprints: { columns: { id: 'key', filled: 'text' } },
});

const wholeApp: Migration = async (db, engine) => {
  await appTables(db, engine);
  await addText(db, 'chats', 'name');
  await addText(db, 'turns', 'streamed');
  await addIndex(db, 'follow_ups', 'finished_at');
};

const channelTable = createTables({ channel_state: { columns: { id: 'key', value: 'text', at: 'text' } } });

const moreChannels: Migration = async (db, engine) => {
  await channelTable(db, engine);
  await addText(db, 'messages', 'thread');
  await addText(db, 'browsers', 'push');
};

export const SINCE_0_1_0: Migration[] = [
  recovery,
  quietWork,
  scriptFailures,
  refusals,
  messageParts,
  access,
  people,
  unconfirmedSends,
  realModels,
  everydayPromises,
  longWork,
  wholeApp,
  moreChannels,
  a2a,
  plugins,
];
