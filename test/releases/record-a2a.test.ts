// Records the workflows of A2A, with a Belfry that hands a task to itself.
import { startLoopback } from '../stand-ins/loopback';
import { startProxy } from '../stand-ins/proxy';
import { a2aCaller } from '../support/a2a';
import { API_TOKEN, startBelfry } from '../support/belfry';
import { call } from '../support/scripting';
import { until } from '../support/waiting';
import { fixture, historiesIn } from './recording';

test('a2a', async () => {
  const write = fixture('stories/a2a.json.gz');
  const receiver = await startLoopback(({ body }) => ({ status: body.includes('CANCELED') ? 410 : 204 }));
  const site = await startLoopback(() => ({ body: 'It is green', headers: { 'content-type': 'text/plain' } }));
  // A caller reaches no private address, so its public site is behind a proxy.
  const proxy = await startProxy({ 'builds.example': site.url });
  const belfry = await startBelfry({
    env: { OWN_TOKEN: API_TOKEN, HTTP_PROXY: `http://${proxy.host}` },
    settings: ({ url }) => ({
      tools: { trust_proxy: true },
      a2a: { enabled: true, push_hosts: ['127.0.0.1'], agents: { self: { url, token_env: 'OWN_TOKEN' } } },
    }),
  });
  try {
    belfry.model.answer(({ lastUser, toolResults }) => {
      if (lastUser.endsWith('Hang')) return { hang: true };
      if (toolResults.length > 0 || lastUser.includes('System note'))
        return lastUser.includes('<data') ? 'Heard.' : 'Ok.';
      if (lastUser.endsWith('Watch'))
        return call('wait', { until: { url: 'http://builds.example/', pattern: 'green', every: '1s' } });
      if (lastUser.includes('has come true')) return 'Green.';
      if (lastUser.endsWith('Ask')) return call('ask_agent', { agent: 'self', message: 'Wait' });
      return lastUser.endsWith('Wait')
        ? call('wait', { when: 'in 2 seconds' })
        : call('ask_caller', { question: 'Why?' });
    });
    await belfry.say('local:main', 'Ask');
    await belfry.message('local:main', ({ text }) => text === 'Heard.');
    const caller = await a2aCaller(belfry, 'caller');
    await caller.reaches((await caller.start('Watch')).id, 'COMPLETED');
    const { id } = await caller.start('Think', {}, { taskPushNotificationConfig: { url: receiver.url } });
    await caller.reaches(id, 'INPUT_REQUIRED');
    await caller.start('Hang', { taskId: id });
    await belfry.model.waitFor(({ lastUser }) => lastUser.endsWith('Hang'));
    await caller.cancel(id);
    await until(() => receiver.calls.some(({ body }) => body.includes('CANCELED')));
    await (await belfry.temporal()).workflow.getHandle(`a2a-task/${id}`).result();
    write(JSON.stringify(await historiesIn(belfry)));
  } finally {
    await belfry.close();
    await Promise.all([receiver, site, proxy].map((each) => each.close()));
  }
});
