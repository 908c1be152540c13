// Secrets belong in variables, but people also put them in addresses and in what they hand to a program.

import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../../config/config';
import { maskKeyLike } from '../../config/key-like';
import { MASK, redactor, SECRET_NAME } from '../../config/redact';
import { invalid } from '../../domain/errors';
import { isFields, mapTexts } from '../../domain/json';

/** Nothing tells a secret from a plain value in these, so each of their values is masked. */
const OPAQUE = ['env', 'args', 'headers'];
/** The addresses whose path names an API. In any other, such as a webhook's, the path may be the secret. */
const PLAIN_PATH = ['base_url', 'api_root', 'ui_url'];

type Mask = (text: string, path: string[]) => string;

function maskOf(config: Config): Mask {
  const redact = redactor(config);
  return (text, path) => {
    if (OPAQUE.includes(path.at(-2) ?? '')) return MASK;
    if (path[0] === 'plugins' && SECRET_NAME.test(path.at(-1) ?? '')) return MASK;
    const isAddress = /^https?:/i.test(text) && URL.canParse(text);
    return maskKeyLike(redact(isAddress ? maskAddress(text, PLAIN_PATH.includes(path.at(-1) ?? '')) : text), MASK);
  };
}

function maskAddress(address: string, showsPath: boolean): string {
  const { protocol, username, password, host, pathname, search, hash } = new URL(address);
  const path = showsPath || pathname === '/' ? pathname : `/${MASK}`;
  if (path === pathname && !(username || password || search || hash)) return address;
  return `${protocol}//${username || password ? `${MASK}@` : ''}${host}${path}${search || hash ? `?${MASK}` : ''}`;
}

export const maskedSettings = (config: Config): Config['settings'] =>
  mapTexts(config.settings, maskOf(config)) as Config['settings'];

export const hasMask = (value: unknown): boolean => JSON.stringify(value)?.includes(MASK) ?? false;

/** A value that is sent back for the setting at `path`, with what each of its masks stood for. */
export function unmasked(config: Config, path: string[], value: unknown): unknown {
  const mask = maskOf(config);
  const saved = valueAt(config.settings, path);
  if (isDeepStrictEqual(value, mapTexts(saved, mask, path))) return saved;

  // A list may come back changed or in another order, so a mask is matched by its text, and not by its position.
  const hidden: { shown: string; real: string }[] = [];
  mapTexts(saved, (real, at) => hidden.push({ shown: `${at} ${mask(real, at)}`, real }), path);
  const unmask: Mask = (text, at) => {
    if (!hasMask(text)) return text;
    const [real, ...others] = new Set(hidden.filter(({ shown }) => shown === `${at} ${text}`).map((each) => each.real));
    if (real !== undefined && others.length === 0) return real;
    throw invalid(`${path.join('.')}: ${MASK} hides a part of this setting. To change it, give its whole real value.`);
  };
  return mapTexts(value, unmask, path);
}

export const valueAt = (value: unknown, path: string[]): unknown =>
  path.reduce((parent, key) => (isFields(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined), value);
