// A worker that was frozen begins no send and no model call that Temporal has given to another in the meantime.
import { ActivityNotFoundError } from '@temporalio/client';
import { askModel } from '../../../src/activities/agent/ask-model';
import { send } from '../../../src/activities/deliveries/send';
import { attempt } from '../../../src/activities/lib/attempt';
import { MINUTE } from '../../../src/domain/time/duration';
import { clientThatHears } from '../../support/activities';
import { type Rig, startRig } from '../channels/rig';

const LONG_AGO = { currentAttemptScheduledTimestampMs: Date.now() - MINUTE };
const UNCONFIRMED = { nonRetryable: false, message: expect.stringContaining('did not confirm') };

let rig: Rig;
const heartbeat = jest.fn();
beforeEach(async () => {
  rig = await startRig('telegram');
  rig.deps.temporal = clientThatHears(heartbeat);
  heartbeat.mockReset().mockRejectedValue(new ActivityNotFoundError('Not found'));
  const content = { kind: 'result', text: 'Hello', plain: true } as const;
  await rig.store.deliveries.add({ id: 'd', source: 'run', target: rig.fixture.target, content });
});
afterEach(() => {
  jest.restoreAllMocks();
  return rig.close();
});

test('a send that comes late goes out only if Temporal still has it with this worker', async () => {
  await expect(rig.run(send, { id: 'd' }, LONG_AGO)).rejects.toMatchObject(UNCONFIRMED);
  expect(await rig.arrived()).toEqual([]);
  heartbeat.mockResolvedValue(undefined);
  await rig.run(send, { id: 'd' }, LONG_AGO);
  expect(await rig.arrived()).toHaveLength(1);
});

test('a send that comes in time costs no call to Temporal', async () => {
  await rig.run(send, { id: 'd' }, { currentAttemptScheduledTimestampMs: Date.now() + MINUTE });
  expect(heartbeat).not.toHaveBeenCalled();
});

test('a model is not called by a step that was frozen before its call', async () => {
  const turn = { id: 'm', kind: 'chat', chat: 'local:main', source: 'm', rights: {} };
  const onAdmitted = jest.fn(() => {
    throw new Error('Too far.');
  });
  const query: any = { key: 'm/0', turn, model: { provider: 'ollama', name: 'm' }, timeLeftMs: MINUTE, onAdmitted };
  const step = () =>
    attempt((progress) => {
      jest.spyOn(performance, 'now').mockReturnValue(performance.now() + 5000);
      return askModel(rig.deps, query, progress);
    });
  await expect(rig.run(step, {})).rejects.toMatchObject(UNCONFIRMED);
});
