import type { Context } from 'hono';
import { COOKIE_LIFE_MS } from '../domain/access/browser';
import { assertScope, type Caller, hasScope, type Needed, scopesIn } from '../domain/access/scopes';
import { tokenIdIn } from '../domain/access/token';
import { forbidden, unauthorized } from '../domain/errors';
import { isSameSecret } from '../domain/ids';
import { DAY } from '../domain/time/duration';
import { findVisit, noteVisit, renewCookie, type Visit, type Visitor } from '../services/access/browsers';
import { findToken, noteTokenUse } from '../services/access/tokens';
import type { Gateway } from '../services/core';
import { giveCookie, hostOf, readCookie } from './passes';

declare module 'hono' {
  interface ContextVariableMap {
    /** Set for every route that has a scope. */
    caller: Caller;
  }
}

const RENEW_AFTER_MS = DAY;
/** Nobody should be advised to give those the owner's token. */
const FOR_OTHER_AGENTS = /^\/(a2a|mcp)/;

export function ownersToken({ config }: Gateway): string {
  const token = config.variables.BELFRY_API_TOKEN;
  if (!token) throw unauthorized("BELFRY_API_TOKEN is not set. Add it to the home's .env.");
  // The CLI takes a token with scopes from the same variable, and a Belfry started from that shell inherits it.
  if (tokenIdIn(token))
    throw unauthorized("Belfry's own BELFRY_API_TOKEN holds a token with scopes. Unset it, and start Belfry again.");
  return token;
}

const bearerOf = ({ req }: Context): string => /^Bearer +(\S+)$/i.exec(req.header('Authorization') ?? '')?.[1] ?? '';

export const visitorOf = (context: Context): Visitor => ({
  host: hostOf(context),
  userAgent: context.req.header('User-Agent') ?? '',
});

/** The signed-in browser whose cookie came with the request. */
export async function visitOf(gateway: Gateway, context: Context): Promise<Visit | undefined> {
  const cookie = readCookie(context, ownersToken(gateway));
  return cookie && findVisit(gateway, cookie);
}

/** Refuses a stranger. The owner's token needs no store, so it works while that is down. */
export async function authenticate(gateway: Gateway, context: Context): Promise<void> {
  if (!context.get('caller')) context.set('caller', await identify(gateway, context));
}

/** The one check of a route's scope. */
export async function authorize(gateway: Gateway, context: Context, needed: Needed, route: string): Promise<void> {
  await authenticate(gateway, context);
  const caller = context.get('caller');
  if (!hasScope(caller, needed))
    context.header('WWW-Authenticate', `Bearer error="insufficient_scope", scope="${scopesIn(needed)[0]}"`);
  assertScope(caller, needed, route);
}

async function identify(gateway: Gateway, context: Context): Promise<Caller> {
  const bearer = bearerOf(context);
  if (isSameSecret(bearer, ownersToken(gateway))) return { kind: 'owner' };

  const token = await findToken(gateway, bearer);
  if (token) {
    noteTokenUse(gateway, token);
    return { kind: 'token', id: token.id, name: token.name, scopes: token.scopes };
  }

  const visit = await visitOf(gateway, context);
  if (visit) {
    assertOwnPage(context);
    await keepSignedIn(gateway, context, visit);
    return { kind: 'browser', id: visit.id };
  }

  context.header('WWW-Authenticate', 'Bearer');
  throw unauthorized(
    tokenIdIn(bearer)
      ? 'That token has been revoked, or is not one of this Belfry. The owner can make another with: belfry token create'
      : FOR_OTHER_AGENTS.test(context.req.path)
        ? 'Send Authorization: Bearer with a token of this Belfry. The owner can make one with: belfry token create'
        : "Send Authorization: Bearer with the BELFRY_API_TOKEN from the home's .env, or sign in with: belfry open",
  );
}

async function keepSignedIn(gateway: Gateway, context: Context, visit: Visit): Promise<void> {
  const isOld = visit.cookie.expiresMs - Date.now() < COOKIE_LIFE_MS - RENEW_AFTER_MS;
  // Only a browser's POST says which scheme it came by, and so whether the cookie must be Secure.
  if (!isOld || !context.req.header('Origin')) return noteVisit(gateway, visit, visitorOf(context));
  const token = ownersToken(gateway);
  const renewed = await renewCookie(gateway, visit, visitorOf(context));
  if (renewed) giveCookie(context, token, renewed);
}

/** For a request that stays open: whether what let it in still would. */
export async function isStillAllowed(gateway: Gateway, context: Context): Promise<boolean> {
  switch (context.get('caller').kind) {
    case 'owner':
      return isSameSecret(bearerOf(context), ownersToken(gateway));
    case 'token':
      return (await findToken(gateway, bearerOf(context))) !== undefined;
    case 'browser':
      return (await visitOf(gateway, context)) !== undefined;
  }
}

/** SameSite does not tell one port from another, so it alone would trust every other program on this machine. */
export function assertOwnPage(context: Context): void {
  const { method } = context.req;
  const origin = context.req.header('Origin');
  const site = context.req.header('Sec-Fetch-Site') ?? 'none';
  const isOwn = origin
    ? URL.canParse(origin) && new URL(origin).host === hostOf(context)
    : (method === 'GET' || method === 'HEAD') && (site === 'same-origin' || site === 'none');
  if (!isOwn) throw forbidden("Only Belfry's own pages may use the sign-in cookie. Programs send the token.");
}
