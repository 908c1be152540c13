import type { ComponentType, ReactNode } from 'react';
import { useParams } from 'wouter';
import { api } from '../../data/api';
import { cache } from '../../data/cache';
import { useDraft } from '../../data/drafts';
import { useData, useParam } from '../../data/hooks';
import { useJobs } from '../../data/shared';
import { t } from '../../strings';
import { Action } from '../../ui/buttons';
import { TextInput } from '../../ui/fields';
import { ActionForm } from '../../ui/form';
import { Card, Page, Tabs } from '../../ui/layout';
import { Callout, Loaded, State } from '../../ui/states';
import { Deliveries } from '../runs/deliveries';
import { People } from './people';
import { Secrets } from './secrets';
import { SettingCard, useSchema, useSettings } from './setting-card';
import { STEPS } from './setup';

const words = t.settings;

const TABS: Record<string, ComponentType> = {
  '': () =>
    STEPS.map(([title, Step]) => (
      <Card key={title} title={title}>
        <Step />
      </Card>
    )),
  persona: Persona,
  people: () => (
    <>
      <People />
      <SettingCard name="reach" />
      <SettingCard name="people" />
    </>
  ),
  connections: Connections,
  secrets: Secrets,
  all: Everything,
};

const LINKS: [href: string, text: string][] = [
  ['/settings', words.tabs.setup],
  ['/settings/persona', words.tabs.persona],
  ['/settings/people', t.people.title],
  ['/settings/connections', words.tabs.connections],
  ['/settings/secrets', t.secrets.title],
  ['/access', t.access.title],
  ['/settings/all', words.tabs.all],
];

export const SettingsTabs = (): ReactNode => <Tabs label={words.title} tabs={LINKS} />;

export function SettingsPage(): ReactNode {
  const { tab = '' } = useParams<{ tab?: string }>();
  const Tab = (Object.hasOwn(TABS, tab) && TABS[tab]) || Everything;
  const { problem, needs_restart = [] } = useSettings().data ?? {};
  return (
    <Page title={words.title} lead={words.lead}>
      <SettingsTabs />
      {problem && <Callout tone="bad">{problem}</Callout>}
      {needs_restart.length > 0 && <Callout tone="warn">{words.needsRestart(needs_restart.join(', '))}</Callout>}
      <div className="stack editor">
        <Tab />
      </div>
    </Page>
  );
}

function Persona(): ReactNode {
  const persona = useData(['persona'], [], () => api.settings.persona());
  const [{ typed }, draft] = useDraft<{ typed?: string }>('persona', {});
  return (
    <Card title={words.tabs.persona}>
      <Loaded data={persona}>
        {({ text }) => (
          <ActionForm
            submit={{ label: t.common.save }}
            run={() => api.settings.savePersona(typed ?? text)}
            done={t.common.saved}
            after={(saved) => {
              cache.setQueryData(['persona'], saved);
              if (draft.get().typed === saved.text) draft.set({});
            }}
          >
            <TextInput
              name="text"
              label={words.persona}
              hint={words.personaHint}
              rows={12}
              value={typed ?? text}
              onChange={(next) => draft.set({ typed: next })}
            />
          </ActionForm>
        )}
      </Loaded>
    </Card>
  );
}

function Connections(): ReactNode {
  const { mcpServers = {} } = useSettings().data ?? {};
  const jobs = useJobs().data;
  const hooks = useData(['hooks'], ['settings'], () => api.hooks.list()).data?.items ?? [];
  const webhooks = useData(['webhooks'], ['settings', 'delivery'], () => api.webhooks.list()).data?.items ?? [];
  return (
    <>
      <SettingCard name="voice" />
      <SettingCard name="mcp_servers" open />
      <SettingCard name="a2a" />
      {Object.keys(mcpServers).length > 0 && <SettingCard name="mcpServers" open />}
      <SettingCard name="hooks" open>
        {hooks.map(({ name, path, job, has_secret }) => (
          <div key={name} className="stack tight">
            <code className="prose">POST {location.origin + path}</code>
            {!has_secret && <Callout tone="warn">{words.noSecret}</Callout>}
            {job && jobs?.every((each) => each.name !== job && each.id !== job) && (
              <Callout tone="warn">{words.noJob(job)}</Callout>
            )}
          </div>
        ))}
      </SettingCard>
      <SettingCard name="webhooks" open>
        {webhooks.map(({ name, problem, recent_deliveries }) => (
          <div key={name} className="stack tight">
            <div className="row">
              <Action small label={words.testWebhook(name)} run={() => api.webhooks.test(name)} done={words.testSent} />
            </div>
            {problem && <Callout tone="warn">{problem}</Callout>}
            <Deliveries deliveries={recent_deliveries.slice(0, 1)} />
          </div>
        ))}
      </SettingCard>
      <SettingCard name="search" />
      <Plugins />
    </>
  );
}

function Plugins(): ReactNode {
  // Under a key of its own, so that it is read afresh: a plugin can fail at any time.
  const plugins = useData(['plugins', 'status'], ['settings'], () => api.plugins.list()).data?.items ?? [];
  const isChanged = useSettings().data?.needs_restart.includes('plugins');
  return (
    <SettingCard name="plugins" open={plugins.length > 0}>
      {isChanged && <Callout tone="warn">{t.plugins.changed}</Callout>}
      {!isChanged && plugins.length === 0 && <p className="muted small">{t.plugins.none}</p>}
      {plugins.map(({ name, status, problem }) => (
        <div key={name} className="stack tight">
          <div className="row">
            <strong>{name}</strong>
            <State state={status} />
          </div>
          {problem && <Callout tone={status === 'failed' ? 'bad' : 'warn'}>{problem}</Callout>}
        </div>
      ))}
    </SettingCard>
  );
}

function Everything(): ReactNode {
  const [open = ''] = useParam('open')[0].split('.');
  return (
    <Loaded data={useSchema()}>
      {(schemas) =>
        Object.keys(schemas)
          .sort((a, b) => Number(b === open) - Number(a === open))
          .map((name) => <SettingCard key={name} name={name} open={name === open} />)
      }
    </Loaded>
  );
}
