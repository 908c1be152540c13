import { type CallToolResult, createMcpHandler } from '@modelcontextprotocol/server';
import { assertScope, type Caller, hasScope } from '../../domain/access/scopes';
import { BelfryError, messageOf } from '../../domain/errors';
import { jsonWriterFor } from '../../services/access/visible';
import type { Core } from '../../services/core';
import { HANDLERS, type Handler, type Program } from './handlers';
import { type CallTool, createServer, failure, TOOLS } from './tools';

/** Each request has a server of its own, so any gateway can take any, and a restart ends no session. */
export function serveMcp(core: Core, caller: Caller, request: Request): Promise<Response> {
  const call = callsBy(core, asProgram(caller));
  return createMcpHandler(() => createServer(call), { maxSubscriptions: 0 }).fetch(request);
}

/** A model writes the calls, whoever's token it holds. So not even the owner's has more than these scopes here. */
function asProgram(caller: Caller): Program {
  const scopes = (['schedule', 'read'] as const).filter((scope) => hasScope(caller, scope));
  return caller.kind === 'token' ? { ...caller, scopes } : { kind: 'token', id: 'mcp', name: 'MCP client', scopes };
}

function callsBy(core: Core, caller: Program): CallTool {
  const masked = jsonWriterFor(core, caller);
  return async (name, args, signal): Promise<CallToolResult> => {
    try {
      assertScope(caller, TOOLS[name].scope, name);
      const result = await (HANDLERS[name] as Handler<unknown>)(core, args, caller, signal);
      return { content: [{ type: 'text', text: masked(result) }] };
    } catch (error) {
      return failure(JSON.parse(masked(explain(core, error))));
    }
  };
}

function explain({ log }: Core, error: unknown): string {
  // The usual advice, to make an admin token, would not help here.
  if (error instanceof BelfryError)
    return error.message.replace(/needs the scope admin, .*/, 'is left to the owner. No token allows it over MCP.');
  log.error({ error }, 'An MCP call failed');
  return `Something went wrong inside Belfry (${messageOf(error)}). The owner can run: belfry doctor`;
}
