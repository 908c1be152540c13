import type { RunDetail, Step } from '@belfry/domain/jobs/run';
import { SECOND } from '@belfry/domain/time/duration';
import { Sparkles, Square, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { api } from '../../data/api';
import { useData } from '../../data/hooks';
import { useNames } from '../../data/names';
import { ToolViews } from '../../plugins/places';
import { lookUp, t } from '../../strings';
import { fromServer } from '../../strings/from-server';
import { Action, TemporalLink } from '../../ui/buttons';
import { count, dateTime, dotted, elapsed, exactClock } from '../../ui/format';
import { Card, Facts, Page, Tile, Verbatim } from '../../ui/layout';
import { Markdown } from '../../ui/markdown';
import { jobPath, runPath } from '../../ui/paths';
import { Asked } from '../../ui/prompt-choices';
import { Callout, Loaded, State } from '../../ui/states';
import { Deliveries } from './deliveries';
import { durationOf, stateOf, undeliveredOf } from './run-list';
import { SubAgents } from './sub-agents';

const words = t.run;

export function RunPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const run = useData(['run', id], ['run', 'delivery', 'follow_up'], () => api.runs.get(id), {
    // A step sends no event of its own.
    refetchInterval: ({ state }) => (state.data?.status === 'running' ? SECOND : false),
  });
  const { data } = run;
  return (
    <Page
      title={data ? words.of(dateTime(data.slot)) : words.title}
      badge={
        data && [stateOf(data), ...(data.late ? ['late'] : [])].map((state) => <State key={state} state={state} />)
      }
      back={data ? { href: jobPath(data.job_id), label: data.job_name } : { href: '/runs', label: t.runs.all }}
      actions={
        data && (
          <>
            <TemporalLink url={data.temporal_url} />
            {!data.finished_at && (
              <Action
                label={t.chat.stop}
                icon={Square}
                run={() => api.runs.stop(id)}
                done={({ finished_at }) => (finished_at ? words.stopped : words.stopping)}
              />
            )}
          </>
        )
      }
    >
      <Loaded data={run}>{(loaded) => <Details run={loaded} />}</Loaded>
    </Page>
  );
}

function Details({ run }: { run: RunDetail }): ReactNode {
  const { output, script_output, prompt, steps, usage, reasoning_effort: effort, reasoning_source: source } = run;
  const { script_stderr, script_failure } = run;
  const byModel = usage.calls > 0;
  const undelivered = undeliveredOf(run);
  const nameOf = useNames();
  return (
    <div className="columns">
      <div className="stack">
        {run.error && <Callout tone="bad">{run.error}</Callout>}
        {undelivered && (
          <Callout tone="bad">
            {words.undelivered(nameOf(undelivered.target), fromServer(undelivered.error ?? ''))}
          </Callout>
        )}
        {run.status === 'queued' && <Callout tone="info">{words.queued}</Callout>}
        {run.parked && <Callout tone="warn">{run.parked}</Callout>}
        <Asked by={[run.id, ...run.sub_agents.map((agent) => agent.id)]} />
        {script_failure && prompt && <Callout tone="warn">{words.handedOver(script_failure)}</Callout>}
        {run.reason && <Callout tone="info">{run.reason}</Callout>}
        {run.warnings.map((warning) => (
          <Callout key={warning} tone="warn">
            {warning}
          </Callout>
        ))}
        <Card title={words.output}>
          {output && (byModel ? <Markdown text={output} /> : <Verbatim text={output} />)}
          {!output && <p className="muted">{run.finished_at ? words.noOutput : words.noOutputYet}</p>}
        </Card>
        <ToolViews of={run.id} isOver={Boolean(run.finished_at)} />
        <SubAgents agents={run.sub_agents} />
        {steps.length > 0 && (
          <Card title={words.steps} flush>
            <ol>
              {steps.map((step, index) => (
                <StepLine key={index} step={step} />
              ))}
            </ol>
          </Card>
        )}
        {script_output && script_output.trim() !== output?.trim() && (
          <Card title={words.scriptOutput}>
            <Verbatim text={script_output} />
          </Card>
        )}
        {script_stderr?.trim() && (
          <Card title={words.scriptErrors}>
            <Verbatim text={script_stderr} />
          </Card>
        )}
        {prompt && (
          <Card title={words.prompt}>
            <Verbatim text={prompt} />
          </Card>
        )}
      </div>
      <div className="stack">
        <Card title={t.common.details}>
          <Facts
            facts={[
              [words.trigger, lookUp(words.triggers, run.trigger)],
              [words.follows, run.after_run && <Link href={runPath(run.after_run)}>{run.after_run}</Link>],
              [words.started, run.started_at && exactClock(run.started_at)],
              [words.took, durationOf(run)],
              [t.fields.model.label, run.model],
              [t.fields.reasoning_effort.label, effort && dotted(effort, source && t.effort.sources[source])],
              [t.usage.calls, count(usage.calls)],
              [t.usage.input, byModel && count(usage.input_tokens)],
              [t.usage.cached, usage.cached_tokens && count(usage.cached_tokens)],
              [t.usage.output, byModel && count(usage.output_tokens)],
            ]}
          />
        </Card>
        <Deliveries deliveries={run.deliveries} />
      </div>
    </div>
  );
}

function StepLine({ step }: { step: Step }): ReactNode {
  const { kind, name, label, input, output, finished_at, duration_ms, input_tokens, output_tokens } = step;
  const tokens = input_tokens !== null && words.stepTokens(count(input_tokens), count(output_tokens ?? 0));
  return (
    <li>
      <details className="step">
        <summary className="item">
          {kind === 'model' ? <Tile icon={Sparkles} tone="accent" /> : <Tile icon={Wrench} tone="neutral" />}
          <span className="grow">
            <strong className="clip">{kind === 'model' ? words.modelCall : lookUp(t.tools, name, label)}</strong>
            <span className="muted small clip">{dotted(exactClock(finished_at), name, tokens)}</span>
          </span>
          <span className="muted small nowrap">{elapsed(duration_ms)}</span>
        </summary>
        <div className="stack">
          {input && <Verbatim text={input} />}
          {output ? <Verbatim text={output} /> : <p className="muted">{words.noText}</p>}
        </div>
      </details>
    </li>
  );
}
