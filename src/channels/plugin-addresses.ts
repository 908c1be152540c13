// The addresses of plugins' channels, as far as they are known without any plugin's code.
import type { Channel } from './channel';

/** A plugin's name is a slug, so it needs no escaping. */
export const addressesOf = (name: string): Channel['address'] => ({
  pattern: new RegExp(`^${name}:[^\\s\\p{C}]{1,200}$`, 'u'),
  forms: [`${name}:<chat>`],
});

/** Stands for whatever channel a plugin may have, where it has not been loaded. */
export const presumedChannel = (name: string): Channel => ({
  scheme: name,
  label: name,
  kind: 'chat',
  address: addressesOf(name),
  abilities: [],
  settings: {},
  audience: () => 'private',
});
