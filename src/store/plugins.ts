import { sql } from 'kysely';
import { parseJson } from '../domain/json';
import type { Manifest } from '../domain/plugins/plugin';
import { now, Records } from './records';

/** The last thing that went wrong in a plugin. `stopped`: it hung or crashed, where otherwise it only threw. */
export interface Trouble {
  message: string;
  stopped: boolean;
  at: string;
}

/** The plugins that have ever been loaded, and what they keep. */
export class PluginRecords extends Records {
  async manifests(): Promise<Map<string, Manifest>> {
    const rows = await this.db.selectFrom('plugins').select(['id', 'manifest']).execute();
    // A damaged row must not keep Belfry from starting.
    return new Map(rows.flatMap(({ id, manifest }) => (parseJson(manifest) ? [[id, JSON.parse(manifest)]] : [])));
  }

  noteLoaded(id: string, manifest: Manifest): Promise<void> {
    return this.upsert('plugins', 'id', { id, manifest: JSON.stringify(manifest), trouble: null });
  }

  noteTrouble(id: string, trouble: Omit<Trouble, 'at'>): Promise<void> {
    return this.updateById('plugins', id, { trouble: JSON.stringify({ ...trouble, at: now() }) });
  }

  async trouble(id: string): Promise<Trouble | undefined> {
    const row = await this.db.selectFrom('plugins').select('trouble').where('id', '=', id).executeTakeFirst();
    return row?.trouble ? JSON.parse(row.trouble) : undefined;
  }

  async value(id: string): Promise<string | undefined> {
    return (await this.db.selectFrom('plugin_values').select('value').where('id', '=', id).executeTakeFirst())?.value;
  }

  putValue(id: string, value: string): Promise<void> {
    return this.upsert('plugin_values', 'id', { id, value });
  }

  async removeValue(id: string): Promise<void> {
    await this.db.deleteFrom('plugin_values').where('id', '=', id).execute();
  }

  async idsUnder(prefix: string): Promise<string[]> {
    const start = sql`substr(id, 1, ${sql.lit([...prefix].length)})`;
    const rows = await this.db.selectFrom('plugin_values').select('id').where(start, '=', prefix).execute();
    return rows.map(({ id }) => id).sort();
  }
}
