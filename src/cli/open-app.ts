import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from '../client/locate';
import { print, warn } from './output';

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

export async function openApp(options: { print?: boolean; url?: string }): Promise<void> {
  const { url, expires_at } = await connect().app.signInLink(options.url);
  print(url);
  if (options.print) return;
  const minutes = Math.round((Date.parse(expires_at) - Date.now()) / 60_000);
  const advice = (await startBrowser(url)) ? 'If no browser opens, visit this link.' : 'Visit this link in a browser.';
  warn(`${advice} It works once, within ${minutes} minutes.`);
}

async function startBrowser(url: string): Promise<boolean> {
  const { BROWSER } = process.env;
  const [program, ...args] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? ['xdg-open']);
  const browser = spawn(program, [...args, url], { stdio: 'ignore', detached: true });
  browser.unref();
  return once(browser, 'spawn').then(
    () => true,
    () => false,
  );
}
