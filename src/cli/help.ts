import { type Command, Help, type Option } from 'commander';

/** By what the reader wants to do. The README's table of the manual has the same groups. */
const GROUPS = {
  'Use it every day': ['up', 'chat', 'open', 'remind', 'follow-up', 'cron', 'agenda', 'approval', 'status'],
  'Set it up': ['init', 'config', 'people', 'timezone', 'sandbox', 'eval', 'service', 'completion'],
  'Plan and automate': ['when', 'send', 'calendar', 'blueprint', 'import', 'export', 'apply'],
  "Follow the agent's work": ['heartbeat', 'goal', 'sub-agents', 'command', 'memory', 'skill', 'usage'],
  'Connect other programs': ['token', 'hooks', 'webhook', 'mcp', 'a2a', 'plugin'],
  'Keep it running': ['doctor', 'logs', 'stop', 'restart', 'backup', 'restore', 'browser', 'revive'],
  'Run it on several machines': ['worker', 'gateway', 'move-store'],
  'Look things up': ['help'],
};

const ORDER = Object.values(GROUPS).flat();

class GroupedHelp extends Help {
  override visibleCommands(program: Command): Command[] {
    const commands = super.visibleCommands(program);
    for (const [heading, names] of Object.entries(GROUPS))
      for (const command of commands) if (names.includes(command.name())) command.helpGroup(`${heading}:`);
    return commands.sort((a, b) => ORDER.indexOf(a.name()) - ORDER.indexOf(b.name()));
  }

  /** Commander would order the groups by when their commands were added. */
  override groupItems<T extends Command | Option>(
    _added: T[],
    visible: T[],
    groupOf: (item: T) => string,
  ): Map<string, T[]> {
    return super.groupItems(visible, visible, groupOf);
  }

  /** Arguments are left to each command's own help, so that most descriptions fit on one line. */
  override subcommandTerm(command: Command): string {
    return command.name();
  }
}

/** Subcommands keep commander's plain help. */
export function groupCommands(program: Command): Command {
  program.createHelp = (): Help => new GroupedHelp();
  return program;
}
