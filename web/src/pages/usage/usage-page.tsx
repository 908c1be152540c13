import type { UsageReport } from '@belfry/domain/costs/usage';
import { keepPreviousData } from '@tanstack/react-query';
import { ChartColumn } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../../data/api';
import { useData } from '../../data/hooks';
import { t } from '../../strings';
import { Segments } from '../../ui/fields';
import { compact, count, money, percent } from '../../ui/format';
import { Card, Facts, Meter, Page } from '../../ui/layout';
import { jobPath } from '../../ui/paths';
import { Callout, Empty, Loaded } from '../../ui/states';
import { DayChart, Legend, Ranking } from './charts';

const words = t.usage;
const PERIODS = ['7', '30', '90'];

export function UsagePage(): ReactNode {
  const [days, setDays] = useState('30');
  const usage = useData(
    ['usage', days],
    ['run', 'message', 'heartbeat', 'goal'],
    () => api.usage({ days: Number(days) }),
    {
      placeholderData: keepPreviousData,
    },
  );
  const period = (
    <Segments
      label={words.period}
      hideLabel
      options={PERIODS.map((each) => [each, words.days(each)])}
      value={days}
      onChange={setDays}
    />
  );
  return (
    <Page title={words.title} lead={words.lead} actions={period}>
      <Loaded data={usage}>{(report) => <Report {...report} />}</Loaded>
    </Page>
  );
}

function Report({ total, today, budget, days, jobs, models, currency }: UsageReport): ReactNode {
  const share = Math.max(
    today.total_tokens / budget.daily_tokens,
    budget.daily_cost ? (today.cost ?? 0) / budget.daily_cost : 0,
  );
  const spentToday = (
    <>
      {percent(share)}
      <Meter label={words.budgetToday} share={share} />
    </>
  );
  return (
    <>
      {budget.reached && <Callout tone="warn">{words.budgetReached}</Callout>}
      <Facts
        look="stats"
        facts={[
          [words.tokens, compact(total.total_tokens)],
          [words.cost, total.cost !== null && money(total.cost, currency)],
          [words.calls, count(total.calls)],
          [words.cachedShare, percent(total.cached_share)],
          [words.saved, count(total.saved_calls)],
          [words.budgetToday, spentToday],
        ]}
      />
      {total.calls === 0 ? (
        <div className="card">
          <Empty icon={ChartColumn} title={words.empty} text={words.emptyHint} />
        </div>
      ) : (
        <>
          <Card title={words.byDay} aside={<Legend />}>
            <DayChart days={days} />
          </Card>
          <div className="columns even">
            <Card title={words.byJob}>
              <Ranking
                currency={currency}
                rows={jobs.map((job) =>
                  job.job_id ? { ...job, href: jobPath(job.job_id) } : { ...job, name: words.otherWork },
                )}
              />
            </Card>
            <Card title={words.byModel}>
              <Ranking currency={currency} rows={models.map((each) => ({ ...each, name: each.model }))} />
            </Card>
          </div>
        </>
      )}
    </>
  );
}
