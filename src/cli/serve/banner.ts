import { readNotifyMode } from '../../domain/deliveries/notice';
import type { Config } from '../../home/config';

/** Both addresses, and what to try next. */
export function banner({ home, settings, variables }: Config, url: string, uiUrl: string | null): string {
  // After `npm start` in a clone, the program is not on the PATH.
  const belfry = variables.npm_lifecycle_event === 'start' ? 'npx belfry' : 'belfry';
  const { allowed_users } = settings.telegram;
  const warnings = [
    readNotifyMode(settings.cron.notify_session).warning,
    variables.TELEGRAM_BOT_TOKEN &&
      allowed_users.length === 0 &&
      'telegram.allowed_users is empty, so the bot only tells people their id.',
  ];
  return [
    'Belfry is up.',
    `  App and API      ${url}`,
    ...(uiUrl ? [`  Temporal Web UI  ${uiUrl}`] : []),
    `  Home             ${home.root}`,
    `  Model            ${settings.model?.name ?? 'none yet; reminders work without one'}`,
    `  Time zone        ${settings.timezone}`,
    ...warnings.filter(Boolean).map((warning) => `Warning: ${warning}`),
    '',
    'Try, in another terminal:',
    `  ${belfry} remind "in 10 seconds" "It works"`,
    `  ${belfry} open     (the web app, signed in)`,
    `  ${belfry} chat`,
    ...(settings.model ? [] : [`  ${belfry} init     (adds a model and Telegram)`]),
  ].join('\n');
}
