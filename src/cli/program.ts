import { Command } from 'commander';
import { version } from '../lib/version';
import { groupCommands } from './help';

/**
 * What adds each command, by their names. Help loads every one of these files, so they import only types, `api`,
 * `output` and the like. Whatever loads zod, luxon, the store or Temporal is imported by the action that needs it.
 */
const COMMANDS: Record<string, () => (program: Command) => void> = {
  'up stop restart': () => require('./commands/serve').addServeCommands,
  'logs open init': () => require('./commands/installation').addStartingCommands,
  config: () => require('./commands/config').addConfigCommands,
  chat: () => require('./commands/chat').addChatCommand,
  'status doctor': () => require('./commands/status').addStatusCommands,
  'remind follow-up send': () => require('./commands/follow-up').addFollowUpCommands,
  'agenda calendar timezone': () => require('./commands/agenda').addAgendaCommands,
  approval: () => require('./commands/approval').addApprovalCommands,
  hooks: () => require('./commands/hooks').addHooksCommand,
  when: () => require('./commands/when').addWhenCommand,
  cron: () => require('./commands/cron').addCronCommands,
  'import export apply': () => require('./commands/job-files').addJobFileCommands,
  blueprint: () => require('./commands/blueprint').addBlueprintCommands,
  'heartbeat goal': () => require('./commands/heartbeat-goal').addHeartbeatAndGoalCommands,
  'command sub-agents': () => require('./commands/background').addBackgroundCommands,
  usage: () => require('./commands/usage').addUsageCommand,
  webhook: () => require('./commands/hooks').addWebhookCommands,
  'memory skill': () => require('./commands/memory').addMemoryCommands,
  token: () => require('./commands/access').addTokenCommands,
  mcp: () => require('./commands/mcp').addMcpCommand,
  browser: () => require('./commands/access').addBrowserCommands,
  a2a: () => require('./commands/a2a').addA2aCommands,
  people: () => require('./commands/people').addPeopleCommands,
  plugin: () => require('./commands/plugin').addPluginCommands,
  eval: () => require('./commands/eval').addEvalCommand,
  'worker gateway revive move-store': () => require('./commands/serve').addClusterCommands,
  'backup restore sandbox service': () => require('./commands/installation').addUpkeepCommands,
};

/** Given the name of a command, it loads only that one's file. Help, completion and a mistyped name need them all. */
export function createProgram(wanted = ''): Command {
  const program = new Command('belfry')
    .description('An AI agent that keeps its promises.')
    .version(version())
    .showHelpAfterError('Add --help to see how it is used.')
    .exitOverride();
  const all = Object.entries(COMMANDS);
  const own = all.filter(([names]) => names.split(' ').includes(wanted));
  for (const [, load] of own.length > 0 ? own : all) load()(program);
  return groupCommands(program);
}
