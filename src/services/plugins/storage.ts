import { BelfryError } from '../../domain/errors';
import { text } from '../../domain/fields';
import type { Functions } from '../../domain/plugins/calls';
import { validate } from '../../domain/validate';
import type { Store } from '../../store/store';

const Key = text(200);
const MAX_VALUE_BYTES = 1_000_000;

/** One plugin's part of the store, with values as JSON. Without a store, as before the first start, it stays empty. */
export function storageOf(store: Store | undefined, plugin: string): Functions {
  const idOf = (key: unknown): string => `${plugin}/${validate(Key, key, 'key')}`;
  return {
    get: (key: unknown) => store?.plugins.value(idOf(key)),
    set(key: unknown, json: string) {
      if (Buffer.byteLength(json) > MAX_VALUE_BYTES)
        throw new BelfryError('too_large', 'A plugin can keep at most 1 MB under one key. Split the value.');
      return store?.plugins.putValue(idOf(key), json);
    },
    delete: (key: unknown) => store?.plugins.removeValue(idOf(key)),
    async keys(prefix: unknown) {
      const ids = await store?.plugins.idsUnder(prefix === '' ? `${plugin}/` : idOf(prefix));
      return ids?.map((id) => id.slice(plugin.length + 1)) ?? [];
    },
  };
}
