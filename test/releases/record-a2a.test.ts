// Records the workflows of A2A, with a Belfry that hands a task to itself.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startLoopback } from '../stand-ins/loopback';
import { a2aCaller } from '../support/a2a';
import { API_TOKEN, startBelfry } from '../support/belfry';
import { call } from '../support/scripting';
import { until } from '../support/waiting';
import { fixture, historiesIn } from './recording';
import { ADDED_STORIES } from './release';

// It belongs to no release, so it is recorded once.
(existsSync(join(ADDED_STORIES, 'a2a.json.gz')) ? test.skip : test)('a2a', async () => {
  const write = fixture('a2a.json.gz', ADDED_STORIES);
  const receiver = await startLoopback(() => ({ status: 204 }));
  const belfry = await startBelfry({
    env: { OWN_TOKEN: API_TOKEN },
    settings: ({ url }) => ({
      a2a: { enabled: true, push_hosts: ['127.0.0.1'], agents: { self: { url, token_env: 'OWN_TOKEN' } } },
    }),
  });
  try {
    belfry.model.answer(({ lastUser, toolResults }) => {
      if (lastUser.endsWith('Hang')) return { hang: true };
      if (toolResults.length > 0 || lastUser.includes('System note'))
        return lastUser.includes('<data') ? 'Heard.' : 'Ok.';
      if (lastUser.endsWith('Ask')) return call('ask_agent', { agent: 'self', message: 'Wait' });
      return lastUser.endsWith('Wait')
        ? call('wait', { when: 'in 2 seconds' })
        : call('ask_caller', { question: 'Why?' });
    });
    await belfry.say('local:main', 'Ask');
    await belfry.message('local:main', ({ text }) => text === 'Heard.');
    const caller = await a2aCaller(belfry, 'caller');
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
    receiver.close();
  }
});
