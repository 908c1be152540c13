import type { Job, NewJob } from '@belfry/domain/jobs/job';
import { CalendarOff, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { api } from '../../data/api';
import { cache } from '../../data/cache';
import { useData } from '../../data/hooks';
import { useNames } from '../../data/names';
import { useJobDefaults } from '../../data/shared';
import { t } from '../../strings';
import { fromServer, scheduleFromServer } from '../../strings/from-server';
import { Action, TemporalLink } from '../../ui/buttons';
import { dateTime, duration, inBothZones } from '../../ui/format';
import { Card, Facts, Page, Tabs } from '../../ui/layout';
import { jobPath, runPath } from '../../ui/paths';
import { Callout, Loaded, State } from '../../ui/states';
import { toast } from '../../ui/toasts';
import { BlueprintValues } from '../blueprints/blueprint-form';
import { RunList } from '../runs/run-list';
import { UndoConversion } from './advice';
import { DryRunButton } from './dry-run';
import { JobEditor } from './editor';
import { EffortSummary } from './effort';
import { AllowRefused, RemoveJob, RunAndPause } from './job-actions';
import { JobState, troubleOf } from './job-state';
import { ScriptButton } from './script';

const words = t.jobs;
const BACK = { href: '/jobs', label: words.title };

export function NewJobPage(): ReactNode {
  const defaults = useJobDefaults();
  return (
    <Page title={words.create} back={BACK}>
      <Loaded data={defaults}>
        {({ definition }) => (
          <JobEditor
            id="new"
            stored={definition}
            save={(fields, idempotencyKey) => api.jobs.create(fields as NewJob, { idempotencyKey })}
            after={({ id }) => navigate(jobPath(id))}
            isNew
          />
        )}
      </Loaded>
    </Page>
  );
}

export function JobPage(): ReactNode {
  const { id, tab } = useParams<{ id: string; tab?: string }>();
  const job = useData(['job', id], ['job', 'run', 'delivery'], () => api.jobs.get(id));
  const { data } = job;
  const actions = data && (
    <>
      <RunAndPause job={data} />
      <BlueprintValues job={data} />
      <DryRunButton job={data} />
      <RemoveJob job={data} />
    </>
  );
  return (
    <Page
      title={data?.name ?? t.kinds.job}
      badge={data && <JobState job={data} />}
      lead={data && scheduleFromServer(data.description)}
      back={BACK}
      actions={actions}
    >
      <Loaded data={job}>
        {(loaded) => (
          <>
            <Tabs
              label={t.kinds.job}
              tabs={[
                [jobPath(id), words.overview],
                [`${jobPath(id)}/edit`, t.common.edit],
              ]}
            />
            <Failures job={loaded} />
            {loaded.pause_reason && <Callout tone="warn">{loaded.pause_reason}</Callout>}
            {loaded.attention && (
              <Callout tone="warn">
                <div className="spread">
                  <p className="grow">{fromServer(loaded.attention.message)}</p>
                  <AllowRefused job={loaded} />
                </div>
              </Callout>
            )}
            {loaded.warnings.map((warning) => (
              <Callout key={warning} tone="warn">
                {warning}
              </Callout>
            ))}
            {tab === 'edit' ? (
              <JobEditor
                key={id}
                id={loaded.id}
                stored={loaded}
                save={(patch) => api.jobs.edit(loaded.id, patch)}
                after={(saved) => {
                  cache.setQueryData(['job', id], saved);
                  // What an edit has undone, such as a skip, is told only in its answer.
                  const news = saved.warnings.filter((warning) => !loaded.warnings.includes(warning));
                  if (news.length > 0) toast([t.common.saved, ...news.map(fromServer)].join('\n'), 'bad');
                }}
              />
            ) : (
              <Overview job={loaded} />
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** The failure that stands, or else the last one from which it has recovered. */
function Failures({ job }: { job: Job }): ReactNode {
  const trouble = troubleOf(job, useNames());
  const failed = useData(['last-failure', job.id], ['run', 'delivery'], () =>
    api.jobs.runs(job.id, { failed: true, limit: 1 }),
  );
  const [last] = failed.data?.items ?? [];
  const link = last && <Link href={runPath(last.id)}>{t.attention.seeRun}</Link>;
  if (trouble && !job.attention)
    return (
      <Callout tone="bad">
        {trouble} {link}
      </Callout>
    );
  return (
    last &&
    !trouble && (
      <p className="muted small">
        {words.lastFailure(dateTime(last.slot))} {link}
      </p>
    )
  );
}

function Overview({ job }: { job: Job }): ReactNode {
  const { fields } = t;
  const nameOf = useNames();
  return (
    <div className="columns">
      <div className="stack">
        <RunList key={job.id} job={job.id} />
      </div>
      <div className="stack">
        <Card title={t.common.details}>
          {job.prompt && !job.no_agent && <p className="prose brief">{job.prompt}</p>}
          {job.reminder && <p className="prose brief">{job.reminder}</p>}
          <Facts
            facts={[
              [fields.until_done.label, job.until_done && duration(job.until_done.every)],
              [fields.script.label, job.script],
              [fields.monitor.label, job.monitor],
              [fields.deliver.label, job.deliver.map(nameOf).join(', ')],
              [fields.model.label, job.model],
              [fields.reasoning_effort.label, !job.reminder && <EffortSummary key="effort" job={job} />],
              [fields.timezone.label, job.timezone],
              [t.common.madeBy, t.makers[job.created_by]],
            ]}
          />
          {job.script && <ScriptButton name={job.script} job={job} />}
          <UndoConversion job={job} />
          <TemporalLink url={job.temporal_url} />
        </Card>
        <ComingSlots job={job} />
      </div>
    </div>
  );
}

function ComingSlots({ job: { id, next_times, skips, timezone } }: { job: Job }): ReactNode {
  const slots = [...next_times, ...skips].sort();
  if (slots.length === 0) return null;
  return (
    <Card title={words.nextRuns} flush>
      <ol>
        {slots.map((when) => {
          const undo = skips.includes(when);
          return (
            <li key={when} className="item">
              <span className="grow">{inBothZones(when, timezone)}</span>
              {undo && <State state="skipped" />}
              <Action
                small
                iconOnly
                look="quiet"
                icon={undo ? Undo2 : CalendarOff}
                label={(undo ? words.keepSlot : words.skipSlot)(dateTime(when))}
                run={() => api.jobs.skip(id, { when, undo })}
              />
            </li>
          );
        })}
      </ol>
    </Card>
  );
}
