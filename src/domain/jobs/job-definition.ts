import { type ToolTraits, toolNames } from '../agent/tool-traits';
import { type Inheritance, inherit, type Rights } from '../agent/turn';
import { isChat } from '../chats/chat-address';
import { unpricedWarning } from '../costs/budget-rules';
import { NOWHERE } from '../deliveries/delivery';
import { readNotifyMode } from '../deliveries/notice';
import { invalid } from '../errors';
import { isId } from '../ids';
import { modelsFor } from '../models/model-choice';
import { isMalformedEffort } from '../models/reasoning';
import { personIn } from '../people/people';
import type { Settings } from '../settings/settings';
import { excerpt } from '../text';
import type { Schedule } from '../time/slots';
import type { JobDefinition } from './job';
import { isUrlMonitor, whyOffline } from './wake-gate';

export const INHERIT = 'inherit';

export function defaultDefinition(
  origin: string,
  inherits: Inheritance,
  settings: Settings,
): Omit<JobDefinition, 'name'> {
  return {
    schedule: null,
    after: null,
    timezone: settings.timezone,
    repeat: null,
    prompt: null,
    reminder: null,
    until_done: null,
    script: null,
    no_agent: false,
    on_script_failure: 'alert',
    monitor: null,
    context_from: [],
    gates: [],
    gate_tries: 3,
    deliver: [origin],
    urgent: false,
    model: inherits.model,
    provider: inherits.provider,
    reasoning_effort: null,
    notify_session: INHERIT,
    allow_silence: false,
    overlap: 'skip',
    catch_up: 'once',
    timeout: null,
    budget: null,
    tools: null,
    skills: [],
    workdir: null,
    allow: [],
    approvals: 'refuse',
    secrets: [],
    rerun_interrupted: false,
    ...inherits.switches,
  };
}

export function checkedDefinition(
  definition: JobDefinition,
  timing: Schedule | null,
  { hooks }: Settings,
): JobDefinition {
  const { name, prompt, script, reminder, until_done, skills, deliver, notify_session } = definition;
  const no_agent = definition.no_agent || Boolean(reminder);
  if (reminder) checkReminder(definition);
  else if (until_done) throw invalid('Only a reminder can come again until Done. Give one, or clear until_done.');
  if (isId('job', name) || isId('run', name)) throw invalid(`The name "${name}" looks like an id. Choose another.`);
  const hasHook = Object.values(hooks).some(({ job }) => job?.trim().toLowerCase() === name.toLowerCase());
  if (!timing && !definition.after && !hasHook)
    throw invalid(
      'A job needs a schedule, or another job to run after. Without either, a hook in config.yaml must name it.',
    );
  if (!timing && definition.repeat !== null)
    throw invalid('repeat counts the runs of a schedule. Give one, or clear repeat.');
  if (no_agent && definition.context_from.length > 0)
    throw invalid('context_from goes to the prompt, and a job with no_agent has none. Drop one of the two.');
  const offline = whyOffline(definition.monitor, definition.internet);
  if (offline) throw invalid(offline);
  if (no_agent && !script && !reminder)
    throw invalid('no_agent delivers the output of a script, so the job needs a script.');
  if (!no_agent && !prompt && skills.length === 0) {
    throw invalid(
      script
        ? 'Give a prompt for the output of the script, or set no_agent.'
        : 'A job needs a prompt, a reminder, or a script with no_agent.',
    );
  }
  if (deliver.includes(NOWHERE) && deliver.some((target) => target !== NOWHERE)) {
    throw invalid('deliver cannot be both none and a chat or desktop. Choose one.');
  }
  const notify = readNotifyMode(notify_session);
  return {
    ...definition,
    no_agent,
    // A schedule may name its own.
    timezone: timing?.zone ?? definition.timezone,
    // "In 30m" would mean another instant each time that it was read.
    schedule: timing?.kind === 'once' ? new Date(timing.at_ms).toISOString() : definition.schedule,
    deliver: deliver.length > 0 ? [...new Set(deliver)] : [NOWHERE],
    notify_session: notify.warning ? notify_session : notify.mode,
  };
}

function checkReminder(definition: JobDefinition): void {
  const work = (['prompt', 'script', 'monitor', 'gates', 'skills'] as const).find((field) => definition[field]?.length);
  if (work) throw invalid(`A reminder is sent as it is, so the job can have no ${work}. Drop one of the two.`);
  if (definition.deliver.length === 0 || !definition.deliver.every((target) => isChat(target) || personIn(target)))
    throw invalid('A reminder goes to chats and people, where Done can be tapped. Name only those in deliver.');
}

export function notifyModeOf({ notify_session }: JobDefinition, settings: Settings): ReturnType<typeof readNotifyMode> {
  return readNotifyMode(notify_session === INHERIT ? settings.cron.notify_session : notify_session);
}

/** What is stored but cannot be used as it is. */
export function warningsOf(definition: JobDefinition, settings: Settings, tools: readonly ToolTraits[]): string[] {
  const { reasoning_effort: effort, no_agent } = definition;
  return [
    notifyModeOf(definition, settings).warning,
    unpricedWarning(definition, settings),
    !no_agent &&
      isMalformedEffort(effort) &&
      `reasoning_effort ${excerpt(JSON.stringify(effort), 40)} is not a level, so it is ignored.`,
    !no_agent &&
      modelsFor(settings, definition).length === 0 &&
      `${whyNoModel(definition)}, so its runs will fail. Run: belfry init`,
    unknownTools(definition, tools),
    idleSecrets(definition),
  ].filter((warning) => typeof warning === 'string');
}

export const whyNoModel = ({ provider }: JobDefinition): string =>
  provider ? `No model is set up for its provider, ${provider}` : 'No model is set up';

export function unknownTools({ tools, no_agent }: JobDefinition, known: readonly ToolTraits[]): string | undefined {
  const names = toolNames(known.filter(({ forCallers }) => !forCallers));
  const unknown = tools?.filter((name) => !names.includes(name)) ?? [];
  if (no_agent || unknown.length === 0) return undefined;
  return `There is no tool ${unknown.join(' or ')}, so its runs go without. The tools are: ${names.join(', ')}.`;
}

/** The working time of one run. */
export const timeoutOf = ({ timeout }: JobDefinition, { cron }: Settings): string => timeout ?? cron.timeout;

export const targetsOf = ({ deliver }: JobDefinition): string[] => deliver.filter((target) => target !== NOWHERE);

export function rightsOf(definition: JobDefinition): Rights {
  const { model, provider, internet, memory, reasoning_effort, tools, allow, approvals, workdir } = definition;
  return {
    ...inherit({ model, provider, switches: { internet, memory } }),
    reasoning_effort,
    tools,
    allow,
    approvals,
    workdir,
  };
}

function idleSecrets({ secrets, script, monitor }: JobDefinition): string | undefined {
  if (secrets.length === 0 || script || (monitor && !isUrlMonitor(monitor))) return undefined;
  return `Only scripts are given secrets, so ${secrets.join(' and ')} goes unused. To send a key to a host, set tools.headers.`;
}
