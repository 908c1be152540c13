// A worker that Temporal has given up on may still write, so the store itself keeps a chat to one turn at a time.
import { openTurn } from '../../../src/activities/agent/turns';
import { collectWork } from '../../../src/activities/background/collect';
import { prepareHome } from '../../../src/config/home';
import { loadConfig } from '../../../src/config/load-config';
import { inherit } from '../../../src/domain/agent/turn';
import { NOTHING_INHERITED } from '../../../src/domain/chats/chat';
import { openStore } from '../../../src/store/open';
import { temporaryHome } from '../home/temporary-home';

const turnOf = (id: string, kind = 'chat'): any => {
  const rights = inherit(NOTHING_INHERITED);
  return { id, kind, transcript: 'chat/local:main', chat: 'local:main', source: id, job_id: null, rights };
};

let deps: any;
beforeEach(async () => {
  const home = temporaryHome();
  prepareHome(home);
  const config = loadConfig(home);
  deps = { config, store: await openStore(config) };
  await deps.store.turns.add(turnOf('aside'));
  await deps.store.turns.waitBefore(turnOf('aside'), 1);
  await deps.store.turns.add(turnOf('running', 'beat'));
});
afterEach(() => deps.store.close());

test.each(['new', 'aside'])('a turn that is %s is told which one it has to wait for', async (id) => {
  await expect(openTurn(deps, turnOf(id), 'Hello')).rejects.toMatchObject({
    details: [{ id: 'running', asked: { by: 'heartbeat' } }],
  });
  expect(await deps.store.turns.running()).toMatchObject([{ id: 'running' }]);
});

test('a turn that has made way stays aside while another runs, and goes on after it', async () => {
  expect(await collectWork(deps, { turn: 'aside', step: 1 })).toBe('waiting');
  expect(await deps.store.turns.running()).toMatchObject([{ id: 'running' }]);
  await deps.store.turns.end('running', 'answered');
  expect(await collectWork(deps, { turn: 'aside', step: 1 })).toBe('go-on');
  expect(await deps.store.turns.running()).toMatchObject([{ id: 'aside' }]);
});
