import type { Page } from 'playwright-core';
import { browsing, shareSignedInPage } from '../support/browser';

let page: Page;
shareSignedInPage((shared) => ({ page } = shared), { settings: { model: undefined } });

const { see, press, follow, card } = browsing(() => page);

test('the last step of a first visit leads to the settings of voice, and is still there afterwards', async () => {
  await press('Next');
  await press('Next');
  await follow('Set up voice');
  await see(/wake phrase/i, page.locator('details[open]').first());
  await follow('Upcoming');
  await see('Step 3 of 3', card('Set up Belfry'));
});
