import { z } from 'zod';
import { redactor } from '../config/redact';
import { allowsCommand, simpleCommands } from '../domain/agent/allow-rules';
import { excerpt, joined } from '../domain/text';
import { durationMs } from '../domain/time/duration';
import { workingFolder } from '../lib/files/paths';
import { folderOf } from '../lib/process/background';
import { type CommandPlan, runCommandAt, startCommandAt } from '../lib/process/command';
import { childEnvironment } from '../lib/process/environment';
import { offlineWrapper } from '../lib/process/offline';
import { LEFTOVERS_KILLED, type ProcessResult } from '../lib/process/run-process';
import { OUTSIDE, type Placement, placeCommand } from '../lib/sandbox/placement';
import { hasSandbox } from '../lib/sandbox/probe';
import { addCommand } from '../services/background/commands';
import { isOnline, rulesFor } from './lib/limits';
import { fitOutput } from './lib/output';
import { defineTool, type Tool, type ToolContext } from './tool';

const Args = z.object({
  command: z.string().min(1),
  background: z.boolean().optional().describe('For long work'),
});
type Args = z.infer<typeof Args>;

const traits = {
  name: 'shell',
  label: 'Running a command',
  verb: 'Running',
  effects: ['reads-outside', 'lasting', 'needs-host'],
  inDryRuns: true,
  scriptable: true,
  // The result of a command that ran in the foreground ends in a line of its own.
  scheduled: /^Started cmd_\w+ in the background\..*$/,
  // Its runner refuses a second start.
  repeatable: ({ background }: Args) => Boolean(background),
} satisfies Partial<Tool<Args>>;

export const shell = defineTool({
  ...traits,
  description: 'Run a shell command.',
  args: Args,
  offered: ({ rights }, config) => !rights.no_commands && !hasSandbox(config),
  toApprove: (args, context) => (isAllowed(args.command, context) ? undefined : asking(args, context)),
  ruleFor: ({ command }) => exactRule(command),
  run: (args, context) => run(args, OUTSIDE, context),
});

/** Takes the place of `shell` where the sandbox is on and works. */
export const sandboxedShell = defineTool({
  ...traits,
  description: 'Run a sandboxed shell command: no network, only the working folder and workspace; /tmp lasts one call.',
  args: Args.extend({ outside: z.boolean().optional().describe('If it needs more. Takes approval') }),
  offered: ({ rights }, config) => !rights.no_commands && hasSandbox(config),
  toApprove(args, context) {
    if (!args.outside) return undefined;
    const caution = cautionAt(args, context);
    if (!caution && isAllowed(args.command, context)) return undefined;
    return asking(args, context, `It would run outside the sandbox.${caution ? ` ${caution}` : ''}`);
  },
  // Once the files are changed, or could be, no allow rule spares the approval.
  ruleFor: (args, context) => (cautionAt(args, context) ? undefined : exactRule(args.command)),
  run(args, context) {
    const isApproved = args.outside && context.approved;
    if (!isApproved && !isAllowed(args.command, context)) return run(args, { where: 'sandbox' }, context);
    const placement = placementOf(args, context);
    return run(args, isApproved && placement.where === 'sandbox' ? OUTSIDE : placement, context);
  },
});

const exactRule = (command: string): string => `exact:${command.trim()}`;

const isAllowed = (command: string, context: ToolContext): boolean =>
  [command, withoutIdleCd(command, context)].some((line) =>
    allowsCommand(rulesFor(context.core.config, context.turn), line),
  );

/** Models like to change to the folder that they are in already. */
function withoutIdleCd(command: string, { core, turn }: ToolContext): string {
  const [, cd = '', rest = command] = /^\s*(cd [^;|&]+)&&(.+)$/s.exec(command) ?? [];
  const [, target, ...more] = simpleCommands(cd)?.[0] ?? [];
  if (!target || more.length > 0 || /[*?[]/.test(target)) return command;
  return target === '.' || target.replace(/(?<=.)\/$/, '') === workingFolder(core.config.home, turn.rights.workdir)
    ? rest
    : command;
}

function placementOf({ command, background }: Args, { core: { config }, turn }: ToolContext): Placement {
  const { workdir } = turn.rights;
  return placeCommand(config, { command, workdir, rules: rulesFor(config, turn), inBackground: background });
}

function cautionAt(args: Args, context: ToolContext): string | undefined {
  const placement = placementOf(args, context);
  if (placement.where === 'outside') return undefined;
  return placement.changed
    ? `The agent has changed files in ${placement.changed} without approval, and this may run them.`
    : `The agent could change ${placement.mayChange} while this runs it.`;
}

/** Throws if the command could not run anyway, so that the owner is not asked in vain. */
async function asking({ command, background }: Args, { core, turn }: ToolContext, note?: string): Promise<string> {
  if (!isOnline(turn)) await offlineWrapper(childEnvironment(core.config, []));
  const { background_timeout } = core.config.settings.tools;
  return joined(command, note, background && `It would run in the background, for up to ${background_timeout}.`);
}

async function run({ command, background }: Args, placement: Placement, context: ToolContext): Promise<string> {
  const { core, turn, signal } = context;
  const { config } = core;
  const { timeout } = config.settings.tools;
  const offline = !isOnline(turn);
  const plan = { command, workdir: turn.rights.workdir, timeoutMs: durationMs(timeout), signal, offline };
  if (background) return start(plan, placement, context);
  const result = await runCommandAt(config, plan, placement);
  const streams = [result.stdout.trimEnd(), result.stderr && `[stderr]\n${result.stderr.trimEnd()}`];
  const output = await fitOutput(context, streams.filter(Boolean).join('\n'));
  const hint = result.exit_code ? hintAt(placement, offline) : '';
  return `${output || '(no output)'}\n[${describeEnding(result, timeout)}${hint}]`;
}

async function start(plan: CommandPlan, placement: Placement, context: ToolContext): Promise<string> {
  const { core, turn, key, pageLength } = context;
  const { id, status, time_ms } = await addCommand(core, turn, key, plan.command, pageLength);
  const folder = folderOf(core.config, id);
  if (status === 'running' && !folder.hasStarted) {
    await startCommandAt(core.config, { ...plan, timeoutMs: time_ms }, placement, folder).catch(
      async (error: unknown) => {
        await core.store.background.remove(id);
        throw error;
      },
    );
  }
  context.started = true;
  if (turn.kind === 'chat')
    context.confirm(
      `Started in the background: ${excerpt(redactor(core.config)(plan.command), 60)} (${id}). /commands shows it.`,
    );
  const where = placement.where === 'sandbox' ? ' It is in the sandbox.' : '';
  const then =
    turn.kind === 'chat'
      ? 'answer now'
      : 'give a short answer when you have nothing else to do, which is not delivered. If it will not end by itself, first stop it with the commands tool';
  return `Started ${id} in the background.${where} Do not poll: ${then}. You will be woken with its exit code and output.`;
}

function hintAt(placement: Placement, offline: boolean): string {
  if (placement.where === 'outside')
    return offline ? '; it ran without a network, as the internet is switched off' : '';
  const why = placement.changed ? `, as you have changed files in ${placement.changed}` : '';
  return `; it ran in the sandbox${why}. If it needs ${offline ? '' : 'the network or '}other files, set outside: true`;
}

function describeEnding({ exit_code, timed_out, stderr }: ProcessResult, timeout: string): string {
  const advice = 'For long work, set background: true and leave out any &';
  if (exit_code === null)
    return `${timed_out ? `timed out after ${timeout}` : 'stopped before it finished'}. ${advice}`;
  return stderr.includes(LEFTOVERS_KILLED) ? `exit ${exit_code}. ${advice}` : `exit ${exit_code}`;
}
