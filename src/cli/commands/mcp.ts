import type { Command } from 'commander';
import { findHome } from '../../config/home';
import { loadVariables } from '../../config/variables';
import { messageOf } from '../../domain/errors';
import { api } from '../api';
import { warn } from '../output';

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('Serve MCP on stdin and stdout, so that another agent can hand Belfry its promises')
    .action(async () => {
      const { relayStdio } = await import('../../server/mcp/stdio.js');
      relayStdio(() => ({ url: api().http.url, token: loadVariables(findHome()).BELFRY_API_TOKEN }));
      if (process.stdin.isTTY)
        warn('This is for an MCP client to start; see docs/mcp-server.md. Ctrl-C ends it.', 'dim');
      // Clients keep stderr in their log. It goes on serving, as Belfry may yet be started.
      try {
        await api().followUps.list({ limit: 1 });
      } catch (error) {
        warn(messageOf(error));
      }
    });
}
