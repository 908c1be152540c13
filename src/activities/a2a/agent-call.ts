import type { Remote } from '../../domain/background/work';
import { BelfryError, conflict, isRefusal } from '../../domain/errors';
import { head } from '../../domain/text';
import { HOUR, MINUTE, SECOND } from '../../domain/time/duration';
import { connect, NotTaken, type RemoteAgent, type Reply } from '../../services/a2a/remote-agent';
import type { StoredWork, WorkEnd } from '../../store/background';
import type { Deps } from '../deps';
import { attemptAt, deferral, untilStored } from '../lib/attempt';

const MAX_ANSWER_LENGTH = 200_000;
/** An agent that cannot be reached at all is not waited for as long as one that has the task. */
const UNREACHED_MS = HOUR;
/** The other agent's clock may be behind. */
const CLOCK_SKEW_MS = HOUR;

const FAILURES: Record<string, string> = {
  failed: 'The agent says that it failed.',
  canceled: 'It was cancelled there.',
  rejected: 'The agent turned it down.',
  auth_required: 'The agent wants a sign-in, which Belfry cannot give.',
};

/** Returns once the call's end is stored. Until then it asks once, and has Temporal ask again, ever more rarely. */
export function watchAgentCall(deps: Deps, { id, stop }: { id: string; stop?: string }): Promise<void> {
  return attemptAt(id, async ({ signal }) => {
    const { background } = deps.store;
    const work = await background.get(id);
    if (work.status !== 'running') return;
    const ageMs = Date.now() - Date.parse(work.started_at);
    const why = work.error ?? stop;
    const end = why
      ? await withdraw(deps, work, signal, { status: 'stopped', error: why })
      : await look(deps, work, ageMs, signal);
    if (typeof end === 'string') throw deferral(deps.redact(end), Math.min(Math.max(SECOND, ageMs / 5), MINUTE));
    await background.end(id, { ...end, error: end.error && deps.redact(end.error) });
  });
}

/** A string says why there is no end yet. */
async function look(deps: Deps, work: StoredWork, ageMs: number, signal: AbortSignal): Promise<WorkEnd | string> {
  let waitsFor: string;
  try {
    const agent = await connect(deps.config, work.agent ?? '', signal);
    const { sent, task, trouble } = work.remote ?? {};
    const reply = await (sent === 'yes' && task ? agent.get(task) : sendOnce(deps, work, agent, signal));
    const { state, context } = reply;
    const asks = state === 'input_required';
    const isOver = asks || state === 'completed' || state in FAILURES;
    if (sent !== 'yes' || isOver || trouble)
      await untilStored(signal, () =>
        deps.store.background.saveRemote(work.id, { task: reply.task, context, sent: 'yes', asks }),
      );
    const output = deps.redact(head(reply.text, MAX_ANSWER_LENGTH));
    if (isOver) return { status: state in FAILURES ? 'failed' : 'answered', error: FAILURES[state], output };
    waitsFor = 'It is at work.';
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof BelfryError)) throw error;
    const isUnreached = !work.remote?.sent && Math.min(ageMs, Date.now() - deps.upSinceMs) > UNREACHED_MS;
    if (isRefusal(error as unknown) || isUnreached) return { status: 'failed', error: error.message };
    waitsFor = deps.redact(error.message);
    await noteTrouble(deps, work.id, waitsFor);
  }
  if (ageMs < work.time_ms) return waitsFor;
  return withdraw(deps, work, signal, {
    status: 'failed',
    error: `There was no answer in time (a2a.timeout). ${waitsFor}`,
  });
}

async function noteTrouble({ store, log }: Deps, id: string, trouble: string): Promise<void> {
  const { remote } = await store.background.get(id);
  if (remote?.trouble === trouble) return;
  log.warn({ call: id, trouble }, 'Another agent could not be reached, and is tried again');
  await store.background.saveRemote(id, { ...remote, trouble });
}

const findAt = (agent: RemoteAgent, { id, started_at, remote }: StoredWork): ReturnType<RemoteAgent['find']> =>
  agent.find(id, new Date(Date.parse(started_at) - CLOCK_SKEW_MS).toISOString(), remote ?? {});

/** A2A does not make an agent drop a repeated message, so one that may have arrived is looked for first. */
async function sendOnce({ store }: Deps, work: StoredWork, agent: RemoteAgent, signal: AbortSignal): Promise<Reply> {
  const { sent, ...to } = work.remote ?? {};
  const found = sent ? await findAt(agent, work) : 'absent';
  if (found === 'unknown')
    throw conflict(
      'The request was cut off, and the agent cannot say whether it has the task. Check before you ask again.',
    );
  if (found !== 'absent') return found;
  const note = (remote: Remote): Promise<void> =>
    untilStored(signal, () => store.background.saveRemote(work.id, remote));
  await note({ ...to, sent: 'maybe' });
  return agent.send(work.id, work.text, to).catch(async (error: unknown) => {
    if (error instanceof NotTaken) await note(to);
    throw error;
  });
}

/** Asks the agent to drop the task. The call ends whatever comes of that, and says if the task may go on. */
async function withdraw(deps: Deps, work: StoredWork, signal: AbortSignal, end: WorkEnd): Promise<WorkEnd> {
  if (!work.remote?.sent) return end;
  try {
    const agent = await connect(deps.config, work.agent ?? '', signal);
    const found = work.remote.task ? work.remote : await findAt(agent, work);
    if (typeof found === 'object' && found.task) await agent.cancel(found.task);
    if (found !== 'unknown') return end;
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof BelfryError)) throw error;
  }
  return { ...end, error: `${end.error} (the task may go on there)` };
}
