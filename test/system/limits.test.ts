import { REQUESTS } from '../limits/requests';
import { type Rig, startRig } from '../limits/rig';
import { TOOLS } from '../limits/tools';
import { API_TOKEN } from '../support/belfry';
import { until } from '../support/waiting';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig.close());

// The cases that take long to set up are left to `npm run limits`, which CI runs.
test.each([...REQUESTS, ...TOOLS])(
  '$limit: past the limit, it is refused or cut',
  async ({ refusal, prepare, send }) => {
    await prepare?.(rig);
    expect(await send(rig)).toMatch(refusal);
  },
);

test('a reader of events that has gone, or has only sent HEAD, keeps no place', async () => {
  const head = { method: 'HEAD', headers: { Authorization: `Bearer ${API_TOKEN}` } };
  await fetch(`${rig.belfry.url}/api/v1/events`, head);
  for (let reader = 0; reader < 100; reader++) await until(async () => (await rig.follow()).ok);
  await rig.unfollow();
});

test('the thousandth message is taken, and so is the next once it has had its turn', async () => {
  rig.fillInbox('local:busy', 999);
  rig.belfry.model.answer(() => 'Here.');
  expect(await rig.belfry.say('local:busy', 'One')).toBe('Here.');
  expect(await rig.belfry.say('local:busy', 'Two')).toBe('Here.');
});

test('after all that, under a capped heap, Belfry is healthy and keeps a promise', async () => {
  const { belfry } = rig;
  expect((await fetch(`${belfry.url}/healthz`)).status).toBe(200);
  await belfry.api.followUps.create({ when: 'in 1 second', reminder: 'Still here' });
  await belfry.message('local:main', ({ text }) => text.includes('Still here'));
  expect(belfry.log()).not.toContain('A request failed');
});
