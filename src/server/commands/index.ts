import { messageOf } from '../../domain/errors';
import { excerpt } from '../../domain/text';
import type { Gateway } from '../../services/core';
import { timezoneCommand, todayCommand } from './agenda';
import { commandsCommand } from './background';
import type { Command, CommandCall } from './command';
import { newCommand, refineCommand, statusCommand, stopCommand, usageCommand } from './conversation';
import { cronCommand } from './cron';
import { answerCommand, followUpsCommand } from './follow-ups';
import { goalCommand } from './goal';
import { heartbeatCommand } from './heartbeat';
import { remindCommand } from './remind';
import { inviteCommand, rulesCommand } from './rights';
import { internetCommand, memoryCommand, modelCommand, reasoningCommand, voiceCommand } from './settings';

const helpCommand: Command = {
  name: 'help',
  description: 'List the commands',
  forMembers: true,
  async run(gateway, { actor }) {
    const isMember = actor.by === 'member';
    const lines = commandsOf(gateway)
      .filter(({ forMembers }) => forMembers || !isMember)
      .map(({ name, usage, description }) => `/${name}${usage ? ` ${usage}` : ''}: ${description}`);
    return [
      isMember
        ? 'Ask for anything, now or later: "remind me at 6 to fetch the parcel".'
        : 'Ask for anything, now or later: "check the build in 2 hours", "brief me weekdays at 8".',
      '',
      ...lines,
    ].join('\n');
  },
};

export const COMMANDS: Command[] = [
  helpCommand,
  newCommand,
  stopCommand,
  statusCommand,
  remindCommand,
  todayCommand,
  followUpsCommand,
  timezoneCommand,
  answerCommand,
  cronCommand,
  heartbeatCommand,
  goalCommand,
  commandsCommand,
  usageCommand,
  modelCommand,
  reasoningCommand,
  internetCommand,
  memoryCommand,
  voiceCommand,
  refineCommand,
  rulesCommand,
  inviteCommand,
];

/** With those of the plugins. */
export function commandsOf({ plugins }: Pick<Gateway, 'plugins'>): Command[] {
  const added = plugins?.loaded.flatMap(({ manifest, call }) =>
    manifest.commands.map(
      (command): Command => ({
        ...command,
        // A failure is the reply too. Thrown, it would have the channel hand the command over again and again.
        run: (_, { args, chat, key }) =>
          call({ to: 'command', name: command.name, input: { args, chat }, key }).then(String, messageOf),
      }),
    ),
  );
  return [...COMMANDS, ...(added ?? [])];
}

export async function runCommand(gateway: Gateway, name: string, call: CommandCall): Promise<string> {
  // A messenger may send /start when someone first opens the bot.
  const command = name === 'start' ? helpCommand : commandsOf(gateway).find((each) => each.name === name);
  if (!command) return `There is no command /${excerpt(name, 40)}. /help lists them.`;
  if (call.actor.by !== 'owner' && !command.forMembers)
    return `/${name} is for the owner. /help lists what you can use.`;
  if (call.edit && !command.takesEdits)
    return `The edit changed nothing, as /${name} has already run. Send it as a new message.`;
  return command.run(gateway, call);
}
