import { BellRing, Compass, LoaderCircle } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { followEvents, isConnected, useSignals } from '../data/live';
import { useDueReminders } from '../data/shared';
import { useValue } from '../data/value';
import { SECTIONS, type Section } from '../pages';
import { PluginLinks, PluginPage } from '../plugins/places';
import { t } from '../strings';
import { Boundary } from '../ui/boundary';
import { LinkButton } from '../ui/buttons';
import { Page } from '../ui/layout';
import { Empty, Failure } from '../ui/states';
import { VoiceBar } from '../voice/controls';
import { notify } from './notifications';
import { Preferences } from './preferences';

const ROUTES = SECTIONS.flatMap(({ pages }) => Object.entries(pages));

export function Frame(): ReactNode {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const connected = useValue(isConnected);
  useEffect(followEvents, []);
  useSignals((signal) => void notify(signal));

  // As a page load would, a new page starts at its top, for the eye and the keyboard alike.
  const shownPath = useRef(path);
  useEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <div className="frame">
      <header className="sidebar">
        <a className="skip button primary" href="#main">
          {t.shell.skip}
        </a>
        <div className="brand">
          <img src="/icon.svg" alt="" width={30} height={30} />
          Belfry
        </div>
        <nav aria-label={t.shell.navigation}>
          {SECTIONS.map((section) => (
            <NavigationLink key={section.href} section={section} path={path} />
          ))}
          <PluginLinks path={path} />
        </nav>
        <Preferences />
      </header>
      <main id="main" ref={main} tabIndex={-1}>
        <div role="status">
          {!connected && (
            <p className="offline">
              <LoaderCircle className="spin" />
              {t.shell.reconnecting}
            </p>
          )}
          {path !== '/' && <DueBanner />}
        </div>
        <VoiceBar />
        <Boundary resetBy={path} fallback={(error) => <Failure error={error as Error} />}>
          <Switch>
            {ROUTES.map(([pattern, page]) => (
              <Route key={pattern} path={pattern} component={page} />
            ))}
            <Route path="/plugins/:name" component={PluginPage} />
            <Route component={Nowhere} />
          </Switch>
        </Boundary>
      </main>
    </div>
  );
}

/** On Upcoming they have a card, with their buttons. */
function DueBanner(): ReactNode {
  const [newest, ...others] = useDueReminders();
  if (!newest) return null;
  return (
    <Link href="/" className="due">
      <BellRing />
      <span className="clip">{t.shell.due(newest.text, others.length)}</span>
    </Link>
  );
}

const firstPart = (path: string): string | undefined => path.split('/')[1];
const useNoNews: NonNullable<Section['useNews']> = () => ({ count: 0 });

function NavigationLink({ section, path }: { section: Section; path: string }): ReactNode {
  const { href, label, icon: Icon, pages, useNews = useNoNews } = section;
  const { count, href: toNews = href } = useNews();
  const isCurrent = Object.keys(pages).some((pattern) => firstPart(pattern) === firstPart(path));
  return (
    <Link href={toNews} aria-current={isCurrent ? 'page' : undefined}>
      <Icon />
      <span className="grow">{label}</span>
      {count > 0 && <span className="count">{count}</span>}
    </Link>
  );
}

function Nowhere(): ReactNode {
  return (
    <Page title={t.common.notFound}>
      <Empty icon={Compass} title={t.shell.nowhere} text={location.pathname}>
        <LinkButton href="/" label={t.upcoming.title} />
      </Empty>
    </Page>
  );
}
