import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { t } from '../strings';
import { jobPath } from './paths';

/** The server's advice is also for terminals and chat apps, so it names commands. Each of these has its place here. */
const WAYS: [advice: RegExp, way: (found: RegExpExecArray) => [href: string, label: string]][] = [
  [/belfry (?:init|config set)|(?<!plugins in )config\.yaml/, () => ['/settings', t.settings.title]],
  [/plugins in config\.yaml/, () => ['/settings/connections', t.settings.tabs.connections]],
  [/belfry (?:doctor|follow-up add)/, () => ['/', t.upcoming.title]],
  [/belfry people/, () => ['/settings/people', t.people.title]],
  [/belfry memory/, () => ['/memory', t.memory.title]],
  [/\.env\b/, () => ['/settings/secrets', t.secrets.title]],
  [
    /belfry cron \w+ (?:'([^']+)'|([\w-]+))/,
    ([, quoted, bare = '']) => [jobPath(encodeURIComponent(quoted ?? bare)), quoted ?? bare],
  ],
];

export function Ways({ text }: { text: string }): ReactNode {
  const ways = WAYS.flatMap(([advice, way]) => {
    const found = advice.exec(text);
    return found ? [way(found)] : [];
  }).filter(([href]) => href !== location.pathname);
  if (ways.length === 0) return null;
  return (
    <p className="row small ways">
      {t.common.inTheApp}
      {ways.map(([href, label]) => (
        <Link key={href} href={href}>
          {label}
        </Link>
      ))}
    </p>
  );
}

/** A refused task's last line is the command that repeats it. The app has a button for that. */
export const withoutRepeat = (text: string): string => text.replace(/\s*To allow that, run it again with: .*$/s, '');
