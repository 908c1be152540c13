import type { Run } from '@belfry/domain/jobs/run';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../../data/api';
import { t } from '../../strings';
import { compact, dateTime, dotted, elapsed, preview } from '../../ui/format';
import { Card, Page } from '../../ui/layout';
import { usePaged } from '../../ui/pager';
import { runPath } from '../../ui/paths';
import { Empty, Loaded, State } from '../../ui/states';

export const durationOf = ({ started_at, finished_at }: Run): string | null =>
  started_at && finished_at && elapsed(Date.parse(finished_at) - Date.parse(started_at));

export function RunsPage(): ReactNode {
  return (
    <Page title={t.runs.all} back={{ href: '/jobs', label: t.jobs.title }}>
      <RunList />
    </Page>
  );
}

/** Of one job, or of all. */
export function RunList({ job }: { job?: string }): ReactNode {
  const { page, pager } = usePaged(['runs', job], ['run'], (query) =>
    job ? api.jobs.runs(job, query) : api.runs.list(query),
  );
  return (
    <Card title={t.runs.title} flush>
      <Loaded data={page}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={History} title={t.runs.empty} text={t.runs.emptyHint} />
          ) : (
            <ol>
              {items.map((run) => (
                <Line key={run.id} run={run} named={!job} />
              ))}
            </ol>
          )
        }
      </Loaded>
      {pager}
    </Card>
  );
}

function Line({ run, named }: { run: Run; named: boolean }): ReactNode {
  const { id, job_name, slot, trigger, status, error, reason, output, usage } = run;
  return (
    <li className="item linked">
      <div className="grow">
        <Link href={runPath(id)} className="cover clip">
          {dotted(named && job_name, dateTime(slot), trigger === 'dry_run' && t.run.triggers.dry_run)}
        </Link>
        <p className="muted small clip">{preview(error ?? reason ?? output ?? '')}</p>
      </div>
      <span className="muted small wide-only nowrap">
        {dotted(usage.calls > 0 && t.common.tokens(compact(usage.total_tokens)), durationOf(run))}
      </span>
      <State state={status} />
    </li>
  );
}
