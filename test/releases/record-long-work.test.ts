// Records sub-agents and commands in the background, as a chat and a run start them, and as they are stopped.
import { startBelfry } from '../support/belfry';
import { delegating, doing, withSlowTasks } from '../support/delegating';
import { until } from '../support/waiting';
import { fixture, historiesIn } from './recording';

test('long work', async () => {
  const write = fixture('stories/long-work.json.gz');
  const belfry = await startBelfry({ settings: { approvals: { allow: ['shell'] } } });
  const { api } = belfry;
  const command = doing('shell', { command: 'sleep 1', background: true });
  try {
    belfry.model.answer(withSlowTasks().answer);
    await belfry.say('local:tree', delegating('one', delegating('two'), command));
    await belfry.say('local:command', command);
    await belfry.message('local:command', ({ text }) => text.startsWith('News'));
    await api.jobs.create({ name: 'tree', schedule: '@yearly', prompt: delegating('one', command) });
    await belfry.runJob('tree');
    await api.chats.send('local:stopped', delegating('slow'));
    await until(async () => (await api.chats.get('local:stopped')).sub_agents > 0);
    await belfry.say('local:stopped', '/stop');
    write(JSON.stringify(await historiesIn(belfry)));
  } finally {
    await belfry.close();
  }
});
