import { lookup, promises } from 'node:dns';
import type { LookupFunction } from 'node:net';
import type { Dispatcher } from 'undici';
import type { Config } from '../../config/config';
import { BelfryError, forbidden } from '../../domain/errors';
import { hostOf, proxyFor } from '../proxy';
import { isAllowedHost, isForbiddenLiteral, isPrivateAddress, privateRefusal } from './private-address';

const refusal = (url: URL): BelfryError => forbidden(privateRefusal(url));

/**
 * A dispatcher that connects only to the addresses that were checked, through a proxy too, so DNS rebinding gains
 * nothing.
 */
export async function guardedDispatcher(
  { settings, variables }: Config,
  url: URL,
  allowedHosts: readonly string[] = settings.tools.allowed_hosts,
): Promise<Dispatcher> {
  // A socket looks up no literal address.
  if (isForbiddenLiteral(allowedHosts, url)) throw refusal(url);
  const { direct, through, throughToAddress } = await import('../dispatchers.js');
  const isAllowed = isAllowedHost(allowedHosts, url);
  const proxy = proxyFor(variables, url);
  if (!proxy) return direct(isAllowed ? lookup : publicLookup(url));
  return isAllowed || settings.tools.trust_proxy
    ? through(proxy)
    : throughToAddress(proxy, url, await publicAddress(url));
}

function publicLookup(url: URL): LookupFunction {
  return (hostname, options, done) =>
    lookup(hostname, options, (error, found, family) => {
      if (error) return done(error, '');
      const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
      return addresses.some(isPrivateAddress) ? done(refusal(url), '') : done(null, found, family);
    });
}

async function publicAddress(url: URL): Promise<string> {
  const found = await promises.lookup(hostOf(url), { all: true }).catch(() => []);
  if (found.some(({ address }) => isPrivateAddress(address))) throw refusal(url);
  // Not every proxy has IPv6.
  const chosen = found.find(({ family }) => family === 4) ?? found[0];
  if (chosen) return chosen.address;
  throw new BelfryError(
    'unavailable',
    `Cannot fetch ${url.href}: this machine finds no address for ${url.hostname}. If only the proxy can look up names, the owner can set tools.trust_proxy in config.yaml.`,
  );
}
