import { Command } from 'commander';
import { version } from '../lib/version';
import { addA2aCommands } from './commands/a2a';
import { addBrowserCommands, addTokenCommands } from './commands/access';
import { addAgendaCommands } from './commands/agenda';
import { addApprovalCommands } from './commands/approval';
import { addBackgroundCommands } from './commands/background';
import { addBlueprintCommands } from './commands/blueprint';
import { addChatCommand } from './commands/chat';
import { addConfigCommands } from './commands/config';
import { addCronCommands } from './commands/cron';
import { addEvalCommand } from './commands/eval';
import { addFollowUpCommands } from './commands/follow-up';
import { addHeartbeatAndGoalCommands } from './commands/heartbeat-goal';
import { addHooksCommand, addWebhookCommands } from './commands/hooks';
import { addStartingCommands, addUpkeepCommands } from './commands/installation';
import { addJobFileCommands } from './commands/job-files';
import { addMcpCommand } from './commands/mcp';
import { addMemoryCommands } from './commands/memory';
import { addPeopleCommands } from './commands/people';
import { addPluginCommands } from './commands/plugin';
import { addClusterCommands, addServeCommands } from './commands/serve';
import { addStatusCommands } from './commands/status';
import { addUsageCommand } from './commands/usage';
import { addWhenCommand } from './commands/when';
import { groupCommands } from './help';

/**
 * Every command file is loaded at each start, so it imports only types, `api`, `output` and the like. Whatever loads
 * zod, luxon, the store or Temporal is imported by the action that needs it.
 */
export function createProgram(): Command {
  const program = new Command('belfry')
    .description('An AI agent that keeps its promises.')
    .version(version())
    .showHelpAfterError('Add --help to see how it is used.')
    .exitOverride();
  addServeCommands(program);
  addStartingCommands(program);
  addConfigCommands(program);
  addChatCommand(program);
  addStatusCommands(program);
  addFollowUpCommands(program);
  addAgendaCommands(program);
  addApprovalCommands(program);
  addHooksCommand(program);
  addWhenCommand(program);
  addCronCommands(program);
  addJobFileCommands(program);
  addBlueprintCommands(program);
  addHeartbeatAndGoalCommands(program);
  addBackgroundCommands(program);
  addUsageCommand(program);
  addWebhookCommands(program);
  addMemoryCommands(program);
  addTokenCommands(program);
  addMcpCommand(program);
  addBrowserCommands(program);
  addA2aCommands(program);
  addPeopleCommands(program);
  addPluginCommands(program);
  addEvalCommand(program);
  addClusterCommands(program);
  addUpkeepCommands(program);
  return groupCommands(program);
}
