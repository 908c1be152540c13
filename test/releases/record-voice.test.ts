// Records the workflow that the app's speech goes through.
import { startBelfry } from '../support/belfry';
import { fixture, historiesIn } from './recording';

test('voice', async () => {
  const write = fixture('stories/voice.json.gz');
  const belfry = await startBelfry({
    settings: { voice: { listen: { command: 'echo Hello' }, speak: { command: 'false' } } },
  });
  try {
    expect((await belfry.request('POST', '/voice/listen', 'OggS')).body).toEqual({ text: 'Hello' });
    expect((await belfry.request('POST', '/voice/speak', { text: 'Hello' })).status).toBe(503);
    write(JSON.stringify(await historiesIn(belfry)));
  } finally {
    await belfry.close();
  }
});
