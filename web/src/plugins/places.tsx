// Where the parts of plugins appear. Each is behind a boundary, so one that throws spoils only its own place.
import type { ToolResult } from '@belfry/domain/agent/tool-results';
import { messageOf } from '@belfry/domain/errors';
import type { Page as Listed } from '@belfry/domain/page';
import type { ToolViewProps, View } from '@belfry/plugin/app';
import { Puzzle } from 'lucide-react';
import type { FunctionComponent, ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { api } from '../data/api';
import { useData } from '../data/hooks';
import { t } from '../strings';
import { Boundary } from '../ui/boundary';
import { Card, Page } from '../ui/layout';
import { Callout, Empty, Loaded } from '../ui/states';
import { type Plugin, usePlugins } from './loading';

const words = t.plugins;

const Broken = ({ name, problem }: Plugin): ReactNode => (
  <Callout tone="bad">
    <span>{words.failed(name, problem ?? '')}</span>
  </Callout>
);

function Part<Props extends object>({
  name,
  view,
  props,
}: {
  name: string;
  view: View<Props>;
  props: Props;
}): ReactNode {
  const Shown = view as FunctionComponent<Props>;
  return (
    <Boundary fallback={(error) => <Broken name={name} problem={messageOf(error)} />}>
      <Shown {...props} />
    </Boundary>
  );
}

export function PluginLinks({ path }: { path: string }): ReactNode {
  return usePlugins()?.map(({ name, page }) => {
    const href = `/plugins/${encodeURIComponent(name)}`;
    return (
      page && (
        <Link key={name} href={href} className="of-plugin" aria-current={path === href ? 'page' : undefined}>
          <Puzzle />
          <span className="grow clip">{page.title}</span>
        </Link>
      )
    );
  });
}

export function PluginPage(): ReactNode {
  const { name } = useParams<{ name: string }>();
  const plugins = usePlugins();
  const { page, problem, isLoading = !plugins } = plugins?.find((each) => each.name === name) ?? {};
  return (
    <Page title={page?.title ?? name}>
      <Loaded data={{ data: isLoading ? undefined : true, error: null }}>
        {() => {
          if (problem !== undefined) return <Broken name={name} problem={problem} />;
          if (!page) return <Empty icon={Puzzle} title={t.common.notFound} text={words.noPage} />;
          return <Part key={name} name={name} view={page.view} props={{}} />;
        }}
      </Loaded>
    </Page>
  );
}

/** A module that did not load has no place of its own, and so is reported here. */
export function PluginCards(): ReactNode {
  return usePlugins()?.map(({ name, card, problem }) => {
    if (problem !== undefined) return <Broken key={name} name={name} problem={problem} />;
    return (
      card && (
        <Card key={name} title={card.title}>
          <Part name={name} view={card.view} props={{}} />
        </Card>
      )
    );
  });
}

/** What the tools that have a view gave, in the work on a message, a follow-up or a run. */
export function ToolViews({ of, isOver = true }: { of: string; isOver?: boolean }): ReactNode {
  const views = new Map<string, { name: string; view: View<ToolViewProps> }>();
  for (const { name, tools = {} } of usePlugins() ?? [])
    for (const [tool, view] of Object.entries(tools)) views.set(tool, { name, view });
  const query = { of, tools: [...views.keys()].join(',') };
  const read = (): Promise<Listed<ToolResult>> => api.http.json('GET', '/tool-results', { query });
  const { data } = useData(['tool-results', query], [], read, { enabled: isOver && views.size > 0 });
  return data?.items.map(({ tool, args, result }, index) => {
    const found = views.get(tool);
    return (
      found && (
        <div key={index} className="card tool-view stack tight">
          <Part {...found} props={{ args, result }} />
        </div>
      )
    );
  });
}
