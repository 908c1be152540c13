// Records a delivery that is a program's question.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { API_TOKEN, startBelfry } from '../support/belfry';
import { fixture, historiesIn } from './recording';

test('program-question', async () => {
  const write = fixture('stories/program-question.json.gz');
  const belfry = await startBelfry();
  const client = new Client({ name: 'test', version: '1' });
  try {
    const requestInit = { headers: { Authorization: `Bearer ${API_TOKEN}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${belfry.url}/mcp`), { requestInit }));
    for (const question of ['Which region?', 'Roll back?'])
      await client.callTool({ name: 'ask_owner', arguments: { question, wait_seconds: 1 } });
    const [first] = (await belfry.api.prompts.list()).items;
    expect((await belfry.api.prompts.reply(first.id, 'Frankfurt')).applied).toBe(true);
    write(JSON.stringify(await historiesIn(belfry)));
  } finally {
    await client.close();
    await belfry.close();
  }
});
