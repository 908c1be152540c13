import { CircleAlert, CloudOff, Info, type LucideIcon, SearchX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasCode } from '../data/api';
import { refresh } from '../data/cache';
import { lookUp, t } from '../strings';
import { fromServer } from '../strings/from-server';
import { Button } from './buttons';
import { Ways } from './ways';

export type Tone = 'good' | 'bad' | 'warn' | 'info' | 'neutral';

const TONES: Record<string, Tone> = {
  succeeded: 'good',
  delivered: 'good',
  done: 'good',
  scheduled: 'good',
  active: 'good',
  passed: 'good',
  loaded: 'good',
  running: 'info',
  queued: 'info',
  pending: 'info',
  waiting: 'info',
  failed: 'bad',
  interrupted: 'bad',
  undelivered: 'bad',
  sent: 'warn',
  paused: 'warn',
  blocked: 'warn',
  late: 'warn',
  unanswered: 'warn',
};

export const toneOf = (state: string): Tone => TONES[state] ?? 'neutral';
export const stateName = (state: string): string => lookUp(t.states, state);

export function State({ state }: { state: string }): ReactNode {
  return <span className={`badge dotted ${toneOf(state)}`}>{stateName(state)}</span>;
}

const CALLOUT_ICONS = { bad: CircleAlert, warn: TriangleAlert, info: Info };

export function Callout({ tone, children }: { tone: keyof typeof CALLOUT_ICONS; children: ReactNode }): ReactNode {
  const Icon = CALLOUT_ICONS[tone];
  return (
    <div className={`callout ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon />
      <div className="prose">
        {typeof children === 'string' ? fromServer(children) : children}
        {typeof children === 'string' && <Ways text={children} />}
      </div>
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  text: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, text, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <span className="tile large neutral">
        <Icon />
      </span>
      <strong>{title}</strong>
      <p className="muted">{text}</p>
      {children}
    </div>
  );
}

export function Failure({ error }: { error: Error }): ReactNode {
  const isMissing = hasCode(error, 'not_found') || hasCode(error, 'invalid');
  return (
    <div role="alert">
      <Empty
        icon={isMissing ? SearchX : CloudOff}
        title={isMissing ? t.common.notFound : t.common.failed}
        text={fromServer(error.message)}
      >
        {!isMissing && <Button label={t.common.retry} onPress={() => refresh()} />}
      </Empty>
    </div>
  );
}

interface LoadedProps<T> {
  data: { data: T | undefined; error: Error | null };
  children(data: T): ReactNode;
}

/** What was loaded once stays on show through an outage, but not once it is known to be gone. */
export function Loaded<T>({ data: { data, error }, children }: LoadedProps<T>): ReactNode {
  if (error && (data === undefined || hasCode(error, 'not_found'))) return <Failure error={error} />;
  if (data !== undefined) return children(data);
  return (
    <div className="skeleton" role="status" aria-busy="true" aria-label={t.common.loading}>
      <span />
      <span />
      <span />
    </div>
  );
}
