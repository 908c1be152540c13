// Jobs, runs and reminders in the app: what it says of them is true, and no work is lost.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import type { TestBelfry } from '../support/belfry';
import { browsing, shareSignedInPage, signedIn } from '../support/browser';
import { call } from '../support/scripting';
import { until } from '../support/waiting';

let belfry: TestBelfry;
let browser: Browser;
let page: Page;
shareSignedInPage((shared) => ({ belfry, browser, page } = shared), { settings: { cron: { min_interval: '1m' } } });

const { see, gone, button, press, follow, card, row, field, dialog, errorAt, slowDown } = browsing(() => page);

function scripted(name: string, script: string, fields = {}) {
  belfry.write(`scripts/${name}.sh`, script);
  const job = { name, schedule: '@yearly', script: `${name}.sh`, no_agent: true, deliver: ['none'] };
  return belfry.api.jobs.create({ ...job, ...fields });
}

const sent = (id: string) => until(async () => (await belfry.api.followUps.get(id)).sends > 0);

describe('a job', () => {
  test('says that it is paused after Pause, and that it is back after Resume', async () => {
    await page.goto(`/jobs/${(await scripted('tidy', 'echo tidy')).id}`);
    await press('Pause');
    await see('The job is paused.');
    await press('Resume');
    await see('The job is back on its schedule.');
  });

  test('shows its failure and the cause in the list and on its page, and the failure can be found later', async () => {
    await scripted('backup', 'echo "tape is torn" >&2; exit 1');
    await belfry.runJob('backup');
    await page.goto('/jobs');
    for (const text of ['Failed', 'tape is torn']) await see(text, row('backup'));
    expect(await row('backup').innerText()).not.toContain('Scheduled');
    await follow('backup');
    await see('tape is torn', page.getByRole('alert'));

    belfry.write('scripts/backup.sh', 'echo fine');
    await belfry.runJob('backup');
    await see('It last failed on');
    await page.goto('/jobs');
    await field('Show').selectOption('failed');
    await see('1 job');
    await follow('Failed runs');
    await see('tape is torn', card('Runs'));
    expect(await card('Runs').getByRole('listitem').count()).toBe(1);
  });

  test('whose result reached nobody has not succeeded', async () => {
    await scripted('letter', 'echo news', { deliver: ['telegram:1234'] });
    const { deliveries } = await belfry.runJob('letter');
    const failure = 'Forbidden: bot was blocked by the user';
    belfry.sql("update deliveries set status = 'failed', error = ? where id = ?", failure, deliveries[0].id);
    await page.goto('/jobs');
    for (const text of ['Not delivered', 'bot was blocked']) await see(text, row('letter'));
    await follow('letter');
    await see('Not delivered', card('Runs'));
    await card('Runs').getByRole('link').click();
    await see(/Not delivered to Telegram.*bot was blocked/);
    expect(await page.locator('main').innerText()).not.toContain('telegram:1234');
  });

  test("'s failure is hidden on every device", async () => {
    const other = await signedIn(browser, belfry);
    await see('Not delivered: letter', other.page);
    await page.goto('/');
    await press('Hide', row('Not delivered: letter'));
    await gone('Not delivered: letter', other.page);
    await other.context.close();
  });

  test('and its runs are found by their words, which the address keeps', async () => {
    await page.goto('/jobs');
    await field('Find a job').fill('LETT');
    await see('1 job');
    await page.reload();
    await see('1 job');
    await page.goto('/runs?search=news');
    await see('letter', card('Runs'));
    expect(await card('Runs').getByRole('listitem').count()).toBe(1);
  });

  test('names the jobs that follow it, before it is paused or removed', async () => {
    const follower = await scripted('sweep', 'echo swept', { schedule: undefined, after: 'tidy' });
    await page.goto('/jobs/tidy');
    await press('Remove');
    await see('cannot be removed yet', dialog());
    await page.keyboard.press('Escape');
    await press('Pause');
    expect(await dialog().getByRole('link', { name: 'sweep' }).getAttribute('href')).toBe(`/jobs/${follower.id}`);
    expect((await belfry.api.jobs.get('tidy')).state).toBe('scheduled');
  });

  test('in another zone says which', async () => {
    await scripted('tokyo', 'echo hi', { schedule: 'daily at 9', timezone: 'Asia/Tokyo' });
    await page.goto('/jobs/tokyo');
    await see(/09:00.*Asia\/Tokyo/, card('Next runs'));
  });

  test('runs once for a double click; a second run says that it is queued; and a run can be stopped', async () => {
    await scripted('slow', 'sleep 600', { overlap: 'queue' });
    await page.goto('/jobs/slow');
    await button('Run now').dblclick({ delay: 150 });
    await see('Running', card('Runs'));
    const { items } = await belfry.api.jobs.runs('slow');
    expect(items).toHaveLength(1);
    await press('Run now');
    await see('The run is queued');
    await page.goto(`/runs/${items[0].id}`);
    await press('Stop');
    await until(async () => (await belfry.api.runs.get(items[0].id)).status === 'cancelled');
    await belfry.api.jobs.remove('slow');
  });
});

describe('the editor', () => {
  test('keeps a draft with Start paused, also over a reload, until it is discarded', async () => {
    await page.goto('/jobs/new');
    await field('Name').fill('half');
    await page.getByText('Start paused').click();
    await follow('Memory');
    await page.goto('/jobs/new');
    expect([await field('Name').inputValue(), await field('Start paused').isChecked()]).toEqual(['half', true]);
    await press('Discard');
    expect([await field('Name').inputValue(), await field('Start paused').isChecked()]).toEqual(['', false]);
  });

  test('refuses in its preview what a save refuses, and puts each error at its field in words', async () => {
    await field('Name').fill('brief');
    await field('Prompt').fill('Brief me.');
    await field('Schedule').fill('every 10s');
    const preview = await page.locator('.unread-time').innerText();
    await press('Create job');
    expect(await page.getByRole('alert').innerText()).toContain(preview.slice(1, 30));

    await field('Schedule').fill('tomorrow at 9');
    await field('Other targets').fill('pigeon');
    await press('Create job');
    await until(async () => /^Line \d: /.test(await errorAt('Other targets')));
    expect(await page.locator('main').innerText()).not.toMatch(/deliver\[|expected /);
    await field('Other targets').fill('');
  });

  test('makes one job if the answer is lost, takes a duration in words, and shows a time as a time', async () => {
    await page.getByText('Limits', { exact: true }).click();
    await field('Working time of a run').fill('1 hour');
    await page.route('**/api/v1/jobs', async (route) => {
      if (route.request().method() !== 'POST') return route.fallback();
      const headers = { ...(await route.request().allHeaders()), origin: belfry.url };
      await route.fetch({ headers });
      await route.abort();
      await page.unrouteAll();
    });
    await press('Create job');
    await page.getByRole('heading', { level: 1, name: 'brief' }).waitFor();
    expect(await belfry.api.jobs.get('brief')).toMatchObject({ timeout: '1h' });
    await follow('Edit');
    expect(await field('Schedule').inputValue()).toMatch(/^[^T]+ 0?9:00$/);
  });

  test('keeps what is typed during a slow save', async () => {
    await gone('Saved.');
    const release = await slowDown('PATCH');
    await field('Prompt').fill('One.');
    await press('Save');
    await field('Prompt').fill('One. Two.');
    release();
    await see('Saved.');
    expect(await field('Prompt').inputValue()).toBe('One. Two.');
    expect((await belfry.api.jobs.get('brief')).prompt).toBe('One.');
    await press('Discard');
  });

  test('says so when a new schedule takes a skipped slot away', async () => {
    const { id } = await belfry.api.jobs.create({ name: 'rent', schedule: '0 8 1 * *', reminder: 'Rent' });
    await belfry.api.jobs.skip(id);
    await page.goto(`/jobs/${id}/edit`);
    await field('Schedule').fill('0 9 1 * *');
    await press('Save');
    await see(/Saved\.\s.*08:00.* was to be skipped/);
    await belfry.api.jobs.remove(id);
  });

  test('writes a script, tries it, and edits it later', async () => {
    await page.goto('/jobs/new');
    await field('Name').fill('greet');
    await field('Schedule').fill('every 2 hours');
    await press('Write a script');
    await field('File name').fill('greet.sh');
    await field('Text of the script').fill('echo $((6 * 7)); exit 3');
    await press('Test run');
    for (const text of ['42', 'exit code 3']) await see(text, dialog().getByRole('status'));
    await press('Save', dialog());
    await dialog().waitFor({ state: 'detached' });
    await page.getByText('Script only', { exact: true }).click();
    await press('Create job');
    await page.getByRole('heading', { level: 1, name: 'greet' }).waitFor();

    await press('Edit the script');
    expect(await field('greet.sh').inputValue()).toContain('6 * 7');
    await field('greet.sh').fill('echo hello');
    await press('Save', dialog());
    await dialog().waitFor({ state: 'detached' });
    expect((await belfry.runJob('greet')).output).toBe('hello');
  });
});

test("a blueprint's summary is filled in, and a mistyped address is corrected later", async () => {
  await page.goto('/jobs/blueprints');
  await press('Use', row('site-watchdog'));
  await page.getByText('What it will do').click();
  expect(await dialog().innerText()).not.toContain('{{');
  await field('The address to check').fill(`${belfry.url}/helthz`);
  await field('How often to look').fill('15 minutes');
  await press('Create the job');
  await press('Blueprint values');
  expect(await field('The address to check').inputValue()).toBe(`${belfry.url}/helthz`);
  await field('The address to check').fill(`${belfry.url}/healthz`);
  await press('Save');
  await dialog().waitFor({ state: 'detached' });
  const { script, schedule } = await belfry.api.jobs.get('site-watchdog');
  expect(schedule).toBe('every 15m');
  expect(readFileSync(join(belfry.home, 'scripts', script!), 'utf8')).toContain('/healthz');
});

test('a paused or converted job gets no advice, and undoing the conversion keeps an edit', async () => {
  belfry.write('workspace/notes.txt', 'All is well.');
  let count = 0;
  belfry.model.answer(({ system, toolResults, toolNames }) => {
    if (system.includes('into a script')) return '```bash\n#!/bin/bash\ncat notes.txt\n```';
    if (toolResults.length === 0 && toolNames.length > 0) return call('read_file', { path: 'notes.txt' });
    return ['A quiet day, all told. ', 'Nothing stirs in the notes. ', 'The weather holds up. '][count++ % 3].repeat(
      20,
    );
  });
  await belfry.api.jobs.create({ name: 'digest', schedule: 'every 12h', prompt: 'Sum up.', deliver: ['none'] });
  for (let run = 0; run < 3; run++) await belfry.runJob('digest');
  await page.goto('/jobs');
  await see('digest would save');
  await belfry.api.jobs.pause('digest');
  await gone('digest would save');
  await belfry.api.jobs.resume('digest');
  await press('Convert');
  await see('one model call would write them up');
  await press('Draft a script');
  await press('Try it, and switch if it works');
  await press('Done');
  for (let run = 0; run < 3; run++) await belfry.runJob('digest');
  await gone('digest would save');

  const { prompt } = await belfry.api.jobs.get('digest');
  await belfry.api.jobs.edit('digest', { prompt: prompt!.replace('Sum up.', 'Sum up in French.') });
  await follow('digest');
  await press('Undo the conversion');
  await until(async () => !(await belfry.api.jobs.get('digest')).script);
  expect((await belfry.api.jobs.get('digest')).prompt).toBe('Sum up in French.');
});

test('usage is shown for one day, by job and model, and says what has no price', async () => {
  await follow('Usage');
  await page.getByText('One day').click();
  await see('digest', card('By job'));
  await see('stand-in', card('By model'));
  await see('No price is set for stand-in');
  await field('Day').fill('2020-01-01');
  await see('No tokens spent');
});

describe('a reminder', () => {
  test('that is due shows on every page, and is snoozed on Upcoming and marked Done on its own page', async () => {
    await page.goto('/memory');
    const { id } = await belfry.api.followUps.create({ when: 'now', reminder: 'Water the fern' });
    await follow('Reminder: Water the fern');
    await press('Snooze', card('Due now'));
    await until(async () => (await belfry.api.followUps.get(id)).status === 'waiting');
    await page.goto(`/follow-ups/${id}`);
    await press('Done');
    await until(async () => (await belfry.api.followUps.get(id)).done_at);
  });

  test('that repeats hourly was done just now, and stands above five newer ones', async () => {
    const { id } = await belfry.api.followUps.create({ when: 'now', reminder: 'Stretch', repeat: { every: '1 hour' } });
    await sent(id);
    for (let count = 0; count < 5; count++) {
      const newer = await belfry.api.followUps.create({ when: 'in 2 days', reminder: `Newer ${count}` });
      await belfry.api.followUps.cancel(newer.id);
    }
    await page.goto('/');
    await press('Done', card('Due now'));
    const first = card('Recent').getByRole('listitem').first();
    await see('Stretch', first);
    await see('just now', first);
  });

  test('is found among the finished and the cancelled, and one that came late says so', async () => {
    const [{ id }] = (await belfry.api.followUps.list({ search: 'Stretch' })).items;
    belfry.sql('update follow_ups set late = 1 where id = ?', id);
    await follow('All reminders and tasks');
    await see('Late', row('Stretch'));
    await field('Show').selectOption('cancelled');
    await field('Find a reminder or task').fill('newer 3');
    await gone('Newer 4');
    await page.reload();
    await see('Newer 3');
    expect(await card('Cancelled').getByRole('listitem').count()).toBe(1);
  });

  test('that recurs is found there too', async () => {
    await belfry.api.followUps.remind({ when: 'every day at 9', reminder: 'Drink water' });
    await page.goto('/follow-ups?search=water');
    await see('Drink water', card('Recurring'));
  });

  test('with an empty required field in a folded section shows that field, and a bad repeat is refused in words', async () => {
    await page.goto('/');
    await field('Remind me to').fill('Look');
    await page.getByText('More options').click();
    await field('Wait for').selectOption('url');
    await page.getByText('More options').click();
    await press('Add reminder');
    expect(await errorAt('Address')).toBe('Fill this in.');

    await field('Wait for').selectOption('nothing');
    await field('When').fill('in 1 hour');
    await field('Repeat until Done, every').fill('often');
    await press('Add reminder');
    expect(await errorAt('Repeat until Done, every')).toMatch(/^Enter a duration/);
    await field('Repeat until Done, every').fill('15 minutes');
    await press('Add reminder');
    await see('every 15 minutes until Done', card('Timeline'));
  });
});

test('a refused task is run again from the app, its page shows its approval, and a held result shows the result', async () => {
  belfry.model.answer(({ toolResults }) => (toolResults.length ? 'Swept.' : call('shell', { command: 'touch swept' })));
  await belfry.api.followUps.create({ when: 'now', task: 'Sweep' });
  await page.goto('/');
  expect(await row('Failed: Sweep').innerText()).not.toContain('belfry follow-up');
  await press('Run again, and ask me');
  await see('touch swept', card('Approval'));
  await press('Approve');
  await see('Swept.', card('Output'));

  await scripted('tides', 'echo "High water at noon"', { deliver: ['local:main'], notify_session: 'button' });
  await belfry.runJob('tides');
  await follow(/^Upcoming/);
  await see('High water at noon', row('Held result'));
});

describe('memory', () => {
  test('forgets one fact for a double click, and gets it back', async () => {
    for (const fact of ['Likes tea', 'Has a cat', 'Lives by the sea']) await belfry.api.memory.add(fact);
    const facts = async () => (await belfry.api.memory.list()).items.length;
    await page.goto('/memory');
    await button('Forget').first().dblclick({ delay: 200 });
    await press('Undo', page.locator('.toast'));
    await until(async () => (await facts()) === 3);

    await see('Undone', card('Changes'));
    const changes = await card('Changes').getByRole('listitem').count();
    await button('Undo', card('Changes')).last().dblclick({ delay: 200 });
    await until(async () => (await card('Changes').getByRole('listitem').count()) > changes);
    expect(await facts()).toBe(2);
  });

  test('shows a conflict for a skill that was changed meanwhile', async () => {
    const skill = (steps: string) => `---\nname: report\ndescription: Fridays\n---\n${steps}\n`;
    await belfry.api.skills.save('report', skill('Count.'));
    await press('Edit', card('Skills'));
    await field('SKILL.md').fill(skill('Mine.'));
    await belfry.api.skills.save('report', skill('Theirs.'));
    await press('Save');
    await see('was changed while you were editing', dialog());
    expect((await belfry.api.skills.get('report')).content).toContain('Theirs.');
    expect(await field('SKILL.md').inputValue()).toContain('Mine.');
  });
});
