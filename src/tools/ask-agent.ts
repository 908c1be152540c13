import { z } from 'zod';
import type { Config } from '../config/config';
import type { Remote } from '../domain/background/work';
import { conflict, notFound } from '../domain/errors';
import { checkId, deriveId } from '../domain/ids';
import { durationMs } from '../domain/time/duration';
import { agentSettings } from '../services/a2a/remote-agent';
import { startedIn } from '../services/background/work';
import { isOnline, requireInternet } from './lib/limits';
import { defineTool, type ToolContext } from './tool';

const MAX_CALLS_IN_A_TURN = 20;

const agentsOf = ({ settings }: Config): string[] =>
  Object.entries(settings.a2a.agents).map(([name, { description }]) =>
    description ? `${name} (${description})` : name,
  );

export const askAgent = defineTool({
  name: 'ask_agent',
  label: 'Asking another agent',
  verb: 'Asking',
  effects: ['reads-outside', 'lasting'],
  description: (config) => `Hand work to another agent, which sees only the message: ${agentsOf(config).join(', ')}.`,
  args: z.object({
    agent: z.string(),
    message: z.string().trim().min(1).max(20_000),
    answers: z.string().optional().describe('Id of the call that this goes on from'),
  }),
  offered: (turn, config) => agentsOf(config).length > 0 && isOnline(turn) && turn.kind !== 'review',
  repeatable: () => true,
  async run({ agent, message, answers }, context) {
    const { core, turn, key, pageLength } = context;
    const { background } = core.store;
    requireInternet(turn);
    agentSettings(core.config, agent);
    const id = deriveId('agent call', key);
    const others = (await background.startedBy(turn.id)).filter((work) => work.kind === 'agent_call' && work.id !== id);
    if (others.length >= MAX_CALLS_IN_A_TURN)
      throw conflict(`This turn has made ${MAX_CALLS_IN_A_TURN} calls to other agents, which is the limit.`);
    const limits = { time_ms: durationMs(core.config.settings.a2a.timeout), room: pageLength };
    const call = { ...(await startedIn(core, turn, key)), ...limits, id, agent, text: message };
    await background.add({ ...call, kind: 'agent_call' }, answers ? await goingOnFrom(answers, agent, context) : {});
    context.started = true;
    return `Call ${id} is on its way to ${agent}. You are woken with the answer, even after days. Do not ask again or schedule a check.`;
  },
});

/** A question is answered in its task. After a result, the next task is in the same conversation. */
async function goingOnFrom(id: string, agent: string, { core, turn }: ToolContext): Promise<Remote> {
  const earlier = await core.store.background.find(checkId('agent call', id));
  if (earlier?.agent !== agent || earlier.chat !== turn.chat)
    throw notFound(`There is no call ${id} to ${agent} here.`);
  if (earlier.status === 'running') throw conflict(`Call ${id} has not been answered yet.`);
  const { task, context, asks } = earlier.remote ?? {};
  return { task: asks ? task : undefined, context };
}
