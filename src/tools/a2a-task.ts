// What the agent can do in a task that another agent has handed to Belfry.

import { z } from 'zod';
import { isFinal, type Wait } from '../domain/a2a/task';
import { BelfryError, conflict, invalid } from '../domain/errors';
import { NewUntil, untilOf } from '../domain/follow-ups/until';
import { deriveId } from '../domain/ids';
import { DAY, durationMs } from '../domain/time/duration';
import { readMoment } from '../domain/time/phrase';
import { formatInstant } from '../domain/time/zone';
import { validate } from '../domain/validate';
import { configFor } from '../lib/web/private-address';
import { clockOfActor } from '../services/core';
import { alert, tellOnce } from '../services/deliveries/deliveries';
import { assertCheckable } from '../services/deliveries/targets';
import { Optional } from './follow-ups/shared';
import { defineTool, type Tool, type ToolContext } from './tool';

const MAX_TOLD_IN_A_DAY = 50;

const Text = z.string().trim().min(1).max(3000);

const inTasks: Pick<Tool, 'effects' | 'acts' | 'forCallers' | 'offered'> & { repeatable(): boolean } = {
  effects: ['lasting'],
  acts: ['own'],
  forCallers: true,
  offered: ({ kind }) => kind === 'a2a',
  repeatable: () => true,
};

/** It begins when the turn has ended. A later one in the same turn takes its place. */
function setWait({ core, turn }: ToolContext, wait: Wait): Promise<void> {
  return core.store.atomically([turn.source], async ({ a2aTasks }) => {
    const task = await a2aTasks.get(turn.source);
    if (isFinal(task)) throw conflict('This turn has already ended.');
    const { timeout } = core.config.settings.a2a;
    const end = wait.for === 'page' ? wait.deadline : wait.for === 'time' && wait.at;
    if (end && Date.parse(end) >= Date.parse(task.created_at) + durationMs(timeout))
      throw invalid(`A task must end within ${timeout} of its start (a2a.timeout). Wait less long.`);
    await a2aTasks.update(task.id, { wait });
  });
}

const wait = defineTool({
  ...inTasks,
  name: 'wait',
  label: 'Waiting',
  description: 'Go on with this task later: at a time, or when a page changes or matches a pattern.',
  args: z.object({
    when: z.string().optional().describe('"in 2 hours", ISO'),
    until: z
      .object({ url: Optional, pattern: Optional, every: Optional, timeout: Optional })
      .optional()
      .describe('Durations as 5m'),
  }),
  async run({ when, until }, context) {
    const { core, actor, turn } = context;
    const { min_delay } = core.config.settings.follow_ups;
    if (!when && !until?.url) throw invalid('Give when, or until.url.');
    const clock = clockOfActor(core, actor);
    const atMs = when ? readMoment(when, clock).at : clock.now;
    const [at, inWords] = [new Date(atMs).toISOString(), formatInstant(atMs, clock.zone)];
    if (atMs < clock.now) throw invalid(`${inWords} is in the past. Give a later time.`);
    if (!until?.url) await setWait(context, { for: 'time', at });
    else {
      const { timeout, ...page } = untilOf(validate(NewUntil, until));
      assertCheckable(configFor(core.config, turn.rights), { ...page, timeout });
      if (durationMs(page.every) < durationMs(min_delay))
        throw invalid(`Checks must be at least ${min_delay} apart (follow_ups.min_delay). Raise until.every.`);
      const deadline = new Date(atMs + durationMs(timeout)).toISOString();
      await setWait(context, { ...page, for: 'page', url: until.url, at, deadline });
    }
    const what = until?.url ? `The page is checked from ${inWords}` : `You go on at ${inWords}`;
    return `${what}. Now end your turn with one line that tells the caller so.`;
  },
});

const askCaller = defineTool({
  ...inTasks,
  name: 'ask_caller',
  label: 'Asking the caller',
  description: 'Ask the caller something that you cannot go on without.',
  args: z.object({ question: Text }),
  async run({ question }, context) {
    await setWait(context, { for: 'caller', question });
    return 'The caller gets the question when you end your turn. End it now.';
  },
});

const tellOwner = defineTool({
  ...inTasks,
  name: 'tell_owner',
  label: 'Telling you',
  description: "Send Belfry's owner a message now. For a reminder, wait first.",
  args: z.object({ text: Text }),
  async run({ text }, { core, turn, key }) {
    const { caller, caller_name } = await core.store.a2aTasks.get(turn.source);
    const [id, source] = [deriveId('message', key), `a2a.${caller}`];
    const told = await core.store.deliveries.since(source, new Date(Date.now() - DAY).toISOString());
    if (told.length >= MAX_TOLD_IN_A_DAY && !(await core.store.deliveries.find(id)))
      throw new BelfryError(
        'rate_limited',
        `This caller has sent the owner ${MAX_TOLD_IN_A_DAY} messages in a day, which is the limit.`,
      );
    // With no notice, so that the owner's agent does not read a stranger's words.
    const content = alert('Agent', `From the agent "${caller_name}":\n${text}`, { private: true, can_wait: true });
    await tellOnce(core, { id, source, target: turn.chat, content });
    return 'It is on its way to the owner.';
  },
});

export const a2aTaskTools = [wait, askCaller, tellOwner];
