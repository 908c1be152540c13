import { createTables, type Migration } from './columns';

const tables = createTables({
  a2a_tasks: {
    // biome-ignore format: a table
    columns: {
      seq: 'seq', id: 'unique', caller: 'text', caller_name: 'text', context: 'text', state: 'text', history: 'text',
      given: 'int', rounds: 'int', opening: 'text?', wait: 'text?', due_at: 'text?', revision: 'int',
      created_at: 'text', updated_at: 'text',
    },
    indexes: [['state'], ['caller', 'updated_at'], ['caller', 'context']],
  },
  a2a_pushes: {
    columns: { seq: 'seq', id: 'unique', task: 'text', push: 'text', owed: 'int?' },
    indexes: [['task'], ['owed']],
  },
});

export const a2a: Migration = async (db, engine) => {
  await tables(db, engine);
  await db.schema.alterTable('background').addColumn('remote', 'text').execute();
};
