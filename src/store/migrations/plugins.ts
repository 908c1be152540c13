import { createTables, type Migration } from './columns';

export const plugins: Migration = createTables({
  plugins: { columns: { id: 'key', manifest: 'text', trouble: 'text?' } },
  plugin_values: { columns: { id: 'key', value: 'text' } },
});
