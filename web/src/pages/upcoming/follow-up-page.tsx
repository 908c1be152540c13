import type { Answer } from '@belfry/domain/deliveries/question';
import { isCancellable } from '@belfry/domain/follow-ups/cancellable';
import type { FollowUp } from '@belfry/domain/follow-ups/follow-up';
import { AlarmClock, CalendarClock, Check, Pencil, RotateCw, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useParams } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { api, newKey } from '../../data/api';
import { useData } from '../../data/hooks';
import { useNames, withNames } from '../../data/names';
import { useDueReminders } from '../../data/shared';
import { ToolViews } from '../../plugins/places';
import { t } from '../../strings';
import { fromServer } from '../../strings/from-server';
import { Action, TemporalLink } from '../../ui/buttons';
import { Confirm, Sheet } from '../../ui/dialogs';
import { TextInput } from '../../ui/fields';
import { ActionForm } from '../../ui/form';
import { dateTime, duration, inBothZones } from '../../ui/format';
import { Card, Facts, Page, Verbatim } from '../../ui/layout';
import { Markdown } from '../../ui/markdown';
import { chatPath, followUpPath, jobPath } from '../../ui/paths';
import { Asked } from '../../ui/prompt-choices';
import { Callout, Loaded, State } from '../../ui/states';
import { Time } from '../../ui/time';
import { withoutRepeat } from '../../ui/ways';
import { WhenPreview } from '../../ui/when-preview';
import { Deliveries } from '../runs/deliveries';
import { SubAgents } from '../runs/sub-agents';
import { conditionOf, followUpState, titleOf } from './entries';

const words = t.followUp;

const messageOf = ({ message }: Answer): string => fromServer(message);

export function FollowUpPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const followUp = useData(['follow-up', id], ['follow_up', 'delivery'], () => api.followUps.get(id));
  const { data } = followUp;
  return (
    <Page
      title={data ? t.kinds[data.kind] : words.title}
      badge={
        data &&
        [followUpState(data), ...(data.late ? ['late'] : [])].map((state) => <State key={state} state={state} />)
      }
      back={{ href: '/', label: t.upcoming.title }}
      actions={data && <Actions followUp={data} />}
    >
      <Loaded data={followUp}>{(loaded) => <Details followUp={loaded} />}</Loaded>
    </Page>
  );
}

/** A button, and a dialog that asks for a time. */
function AskWhen<Result>(props: {
  label: string;
  timezone?: string;
  run(when: string): Promise<Result>;
  done(result: Result): string;
}): ReactNode {
  const { label, timezone, run, done } = props;
  const [when, setWhen] = useState('');
  return (
    <Sheet button={{ label, icon: CalendarClock }} title={label}>
      {(close) => (
        <ActionForm submit={{ label }} run={() => run(when)} done={done} after={close}>
          <div>
            <TextInput
              name="when"
              label={words.when}
              placeholder="in 2 hours"
              required
              autoFocus
              value={when}
              onChange={setWhen}
            />
            <WhenPreview text={when} timezone={timezone} once />
          </div>
        </ActionForm>
      )}
    </Sheet>
  );
}

function Reword({ followUp: { id, kind, task, reminder } }: { followUp: FollowUp }): ReactNode {
  const [text, setText] = useState('');
  return (
    <Sheet
      button={{ label: t.common.edit, icon: Pencil }}
      title={t.common.edit}
      onOpenChange={() => setText(task ?? reminder ?? '')}
    >
      {(close) => (
        <ActionForm
          submit={{ label: t.common.save }}
          run={() => api.followUps.edit(id, { [kind]: text })}
          done={t.common.saved}
          close={close}
        >
          <TextInput name={kind} label={words.text[kind]} rows={3} required autoFocus value={text} onChange={setText} />
        </ActionForm>
      )}
    </Sheet>
  );
}

/** The owner is here now, so it may ask. A member's task would gain the owner's rights. */
export function RepeatTask({ followUp, small }: { followUp: FollowUp; small?: boolean }): ReactNode {
  const { task, chat, allow, finished_at, created_by } = followUp;
  if (!task || !finished_at || created_by === 'member') return null;
  return (
    <Action
      label={words.repeat}
      icon={RotateCw}
      small={small}
      run={() =>
        api.followUps.create({ task, chat, allow, when: 'now', approvals: 'ask' }, { idempotencyKey: newKey() })
      }
      after={({ id }) => navigate(followUpPath(id))}
    />
  );
}

function Actions({ followUp }: { followUp: FollowUp }): ReactNode {
  const { id, kind, status, sends, temporal_url } = followUp;
  const isDue = useDueReminders().some(({ asked_by }) => asked_by === id);
  const awaitsDone = isDue || (sends > 0 && (status === 'waiting' || status === 'unanswered'));
  return (
    <>
      <RepeatTask followUp={followUp} />
      {awaitsDone && (
        <Action
          label={t.choices.done}
          icon={Check}
          look="primary"
          run={() => api.followUps.answer(id, 'done')}
          done={messageOf}
        />
      )}
      {isDue && (
        <Action
          label={t.choices.snooze}
          icon={AlarmClock}
          run={() => api.followUps.answer(id, 'snooze')}
          done={messageOf}
        />
      )}
      {(isDue || status === 'unanswered') && (
        <AskWhen label={words.snoozeUntil} run={(when) => api.followUps.snooze(id, when)} done={messageOf} />
      )}
      {status === 'waiting' && (
        <>
          <Reword followUp={followUp} />
          <AskWhen
            label={words.move}
            timezone={followUp.names_zone ? followUp.timezone : undefined}
            run={(when) => api.followUps.move(id, when)}
            done={({ due_at }) => words.added(dateTime(due_at))}
          />
        </>
      )}
      {isCancellable(followUp) && (
        <Confirm
          label={words.cancel[kind]}
          icon={X}
          question={words.cancelQuestion}
          detail={titleOf(followUp)}
          run={() => api.followUps.cancel(id)}
          done={words.cancelled}
        />
      )}
      <TemporalLink url={temporal_url} />
    </>
  );
}

function Details({ followUp }: { followUp: FollowUp }): ReactNode {
  const { kind, task, reminder, result, error, chat, due_at, until, repeat, checked_at, check_output } = followUp;
  const { id, job_id, done_at } = followUp;
  const agents = useData(['sub-agents', id], ['background'], () => api.subAgents.list({ source: id }));
  const nameOf = useNames();
  return (
    <div className="columns">
      <div className="stack">
        {error && <Callout tone="bad">{withoutRepeat(error)}</Callout>}
        <Asked by={[id, ...(agents.data?.items ?? []).map((agent) => agent.id)]} />
        <Card title={words.text[kind]}>
          <p className="prose">{task ?? reminder}</p>
        </Card>
        {task && result && (
          <Card title={t.run.output}>
            <Markdown text={withoutRepeat(result)} />
          </Card>
        )}
        {task && <ToolViews of={id} isOver={Boolean(followUp.finished_at)} />}
        <SubAgents agents={agents.data?.items ?? []} />
        {check_output && (
          <Card title={words.lastCheck} aside={checked_at && <Time at={checked_at} />}>
            <Verbatim text={check_output} />
          </Card>
        )}
      </div>
      <div className="stack">
        <Card title={t.common.details}>
          <Facts
            facts={[
              [t.run.due, inBothZones(due_at, followUp.timezone)],
              [
                t.chat.title,
                <Link key={chat} href={chatPath(chat)}>
                  {nameOf(chat)}
                </Link>,
              ],
              [words.waitFor, conditionOf(followUp)],
              [words.checkEvery, until && !until.hook && duration(until.every)],
              [words.checks, followUp.checks],
              [words.giveUp, until && duration(until.timeout)],
              [words.again, repeat && duration(repeat.every)],
              [t.fields.allow.label, followUp.allow.join(', ')],
              [words.to, followUp.to.join(', ')],
              [
                words.slotOf,
                job_id && (
                  <Link key={job_id} href={jobPath(job_id)}>
                    {t.common.details}
                  </Link>
                ),
              ],
              [words.doneOn, done_at && dateTime(done_at)],
              [words.doneBy, followUp.done_by],
              [
                t.common.madeBy,
                [t.makers[followUp.created_by], followUp.person, withNames(fromServer(followUp.made_in ?? ''), nameOf)]
                  .filter(Boolean)
                  .join(' · '),
              ],
            ]}
          />
        </Card>
        <Deliveries deliveries={followUp.deliveries} />
      </div>
    </div>
  );
}
