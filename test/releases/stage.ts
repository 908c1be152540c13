// A Belfry whose model and Telegram do what the words of a request say, and the steps that the recordings share.
import type { Answer, ModelRequest } from '../stand-ins/model';
import { startBelfry } from '../support/belfry';
import { call } from '../support/scripting';
import { until } from '../support/waiting';

export const HOOK_SECRET = 'hook-secret-0123456789abcdef';

export type Stage = Awaited<ReturnType<typeof setStage>>;

const verdict = (verdict: string, more = {}) => JSON.stringify({ verdict, reason: 'So it is.', ...more });

function judge({ lastUser }: ModelRequest): Answer {
  if (lastUser.includes('Baffle the judge')) return 'Who can say?';
  if (lastUser.includes('Fail the judge')) return { status: 400 };
  if (lastUser.includes('Your last verdict') && !lastUser.includes('for ever')) return verdict('done');
  if (lastUser.includes('Decide')) return verdict('blocked');
  return lastUser.includes('Bide') ? verdict('wait', { wait_seconds: 20 }) : verdict('done');
}

export async function setStage(settings: Record<string, any> = {}, { stopped = false } = {}) {
  const belfry = await startBelfry({
    stopped,
    env: { HOOK_SECRET },
    settings: ({ modelUrl }) => ({
      fallback_models: [{ name: 'second', base_url: modelUrl }],
      goals: { judge_model: { name: 'judge', base_url: modelUrl } },
      agent: { request_attempts: 2 },
      cron: { max_concurrent_runs: 1 },
      follow_ups: { snooze: '1s' },
      hooks: { deployed: { secret_env: 'HOOK_SECRET' } },
      ...settings,
    }),
  });
  const { api, model, telegram } = belfry;
  const released = new Set<string>();
  let isClosed = false;
  const seen = new Set<string>();
  const mended = new Set<string>();

  model.answer(async (request) => {
    const { lastUser, toolResults } = request;
    if (request.model === 'judge') return judge(request);
    const hold = /Hold (\w+)/.exec(lastUser)?.[1];
    if (hold) await until(() => isClosed || released.has(hold), Number.POSITIVE_INFINITY);
    const [words, who, status] = /(All|First|Once) says? (\d+)/.exec(lastUser) ?? [];
    const isFirstTime = !seen.has(words);
    seen.add(words);
    if (
      (who === 'All' && !mended.has(words)) ||
      (who === 'First' && request.model !== 'second') ||
      (who === 'Once' && isFirstTime)
    )
      return { status: Number(status) };
    if (lastUser.includes('Overflow') && request.toolNames.length > 0 && !seen.has('overflow')) {
      seen.add('overflow');
      return { status: 400, body: { error: { message: "This model's maximum context length is 10 tokens." } } };
    }
    const draft = /Draft `(.+?)`/.exec(lastUser)?.[1];
    if (draft && request.toolNames.length === 0) return `\`\`\`sh\n${draft}\n\`\`\``;
    if (toolResults.length > 0) return `Used it: ${toolResults.at(-1)?.slice(0, 200)}`;
    if (lastUser.includes('Use the shell')) return call('shell', { command: 'echo from the shell' });
    if (lastUser.includes('Use a tool')) return call('list_follow_ups');
    return lastUser.includes('Promise me') ? "I'll check again in 10 minutes and let you know." : 'Noted.';
  });

  telegram.intercept((method, { text = '' }) => {
    const [words, status] = /Telegram says (\d+)\w*/.exec(text) ?? [];
    if (method === 'sendMessage' && words && !mended.has(words)) return { status: Number(status) };
  });

  const handle = async (id: string) => (await belfry.temporal()).workflow.getHandle(id);
  const followUpThat = (id: string, holds: (followUp: any) => unknown) =>
    until(async () => {
      const followUp = await api.followUps.get(id);
      return holds(followUp) ? followUp : undefined;
    });
  const promptIn = (chat: string) => until(async () => (await api.prompts.list({ chat })).items[0]);

  return {
    ...belfry,
    close() {
      isClosed = true;
      return belfry.close();
    },
    handle,
    followUpThat,
    promptIn,
    /** Lets the model answer the requests that say "Hold NAME". */
    release: (...names: string[]) => names.map((name) => released.add(name)),
    asked: (words: string) => until(() => model.requests.some(({ lastUser }) => lastUser.includes(words))),
    /** Lets through the messages and model calls that hold these words, such as "Telegram says 500". */
    mend: (words: string) => mended.add(words),
    refused: (words: string) =>
      until(() => telegram.calls.some(({ params, outcome }) => outcome === 'refused' && params.text?.includes(words))),
    soon: async (fields: object) => (await api.followUps.create({ when: 'in 2 seconds', ...fields })).id,
    job: (name: string, fields: object) => api.jobs.create({ name, schedule: 'every 3650d', ...fields }),
    /** Asks for a script in place of a job with this prompt, and gives the id of the conversion. */
    async draft(name: string, prompt: string) {
      await api.jobs.create({ name, schedule: 'every 3650d', prompt: 'Report.' });
      await belfry.runJob(name);
      await api.jobs.edit(name, { prompt });
      return (await api.conversions.draft(name, { mode: 'script-only' })).id;
    },
    over: (id: string) => followUpThat(id, ({ finished_at }) => finished_at),
    sent: (id: string, times: number) =>
      followUpThat(
        id,
        ({ sends, deliveries }) => sends >= times && deliveries.every(({ status }) => status !== 'pending'),
      ),
    answerIn: async (chat: string, choice: any) => api.prompts.answer(await promptIn(chat), choice),
    goalIs: (chat: string, state: string) => until(async () => (await api.goals.get(chat)).state === state),
    conversionIs: (id: string, status: string) => until(async () => (await api.conversions.get(id)).status === status),
    closed: (id: string) => until(async () => (await (await handle(id)).describe()).status.name !== 'RUNNING'),
    callHook: () =>
      fetch(`${belfry.url}/hooks/deployed`, { method: 'POST', headers: { Authorization: `Bearer ${HOOK_SECRET}` } }),
  };
}
