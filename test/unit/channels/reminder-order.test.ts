import { send } from '../../../src/activities/deliveries/send';
import { chatDeliveryId } from '../../../src/domain/follow-ups/follow-up';
import { type Rig, startRig } from './rig';

let rig: Rig;
beforeEach(async () => {
  rig = await startRig('discord');
});
afterEach(() => rig.close());

/** Two overdue reminders, of which the first has failed and is tried again after `retryMs`. Gives the second's delivery. */
async function lineUp(retryMs: number) {
  const { store, fixture } = rig;
  const ids = ['fu_first', 'fu_second'];
  for (const [index, id] of ids.entries()) {
    const due_at = new Date(Date.now() - 600_000 + index).toISOString();
    const plan = { id, kind: 'reminder', text: id, chat: fixture.target, due_at, timezone: 'UTC', created_by: 'owner' };
    await store.followUps.add({ ...plan, until: null, repeat: null, rights: {} });
    await store.followUps.update(id, { status: 'running', sends: 1 });
    const content = { kind: 'reminder', text: id, plain: true, due_at };
    await store.deliveries.add({ id: chatDeliveryId(id, 1), source: id, target: fixture.target, content });
  }
  const [first, second] = ids.map((id) => chatDeliveryId(id, 1));
  await store.deliveries.noteError(first, 'HTTP 500', new Date(Date.now() + retryMs).toISOString());
  return { id: second };
}

test('a reminder waits behind one that is failing, but not for ever', async () => {
  const second = await lineUp(30_000);
  await expect(rig.run(send, second, { attempt: 9 })).rejects.toMatchObject({ type: 'waiting' });
  expect(await rig.arrived()).toEqual([]);
  await rig.run(send, second, { attempt: 10 });
  expect(await rig.arrived()).toMatchObject([{ text: expect.stringContaining('second') }]);
});

test('it does not pass while the channel has asked for a rest', async () => {
  await expect(rig.run(send, await lineUp(600_000), { attempt: 10 })).rejects.toMatchObject({ type: 'waiting' });
});
