import { BellRing, Plus, Search } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Link } from 'wouter';
import { useDueReminders } from '../../data/shared';
import { PluginCards } from '../../plugins/places';
import { t } from '../../strings';
import { Button, LinkButton } from '../../ui/buttons';
import { userZone } from '../../ui/format';
import { Card, Page, Tile } from '../../ui/layout';
import { useFirst } from '../../ui/pager';
import { followUpPath } from '../../ui/paths';
import { PromptChoices } from '../../ui/prompt-choices';
import { Time } from '../../ui/time';
import { FirstVisit, ZoneOffer } from '../settings/setup';
import { AgentTasks } from './agent-tasks';
import { Attention } from './attention';
import { CalendarCard } from './calendar';
import { NewFollowUpCard } from './new-follow-up';
import { Recent } from './recent';
import { Timeline } from './timeline';

export function UpcomingPage(): ReactNode {
  const form = useRef<HTMLDivElement>(null);
  const actions = (
    <>
      <LinkButton href="/follow-ups" label={t.followUps.title} icon={Search} />
      <span className="narrow-only floating-new">
        <Button
          label={t.followUp.create}
          icon={Plus}
          look="primary"
          onPress={() => form.current?.querySelector<HTMLElement>('form input')?.focus()}
        />
      </span>
    </>
  );
  return (
    <Page title={t.upcoming.title} lead={t.upcoming.lead(userZone.get())} actions={actions}>
      <DueNow />
      <FirstVisit />
      <ZoneOffer />
      <Attention />
      <div className="columns">
        <Timeline />
        <div className="stack" ref={form}>
          <NewFollowUpCard />
          <AgentTasks />
          <PluginCards />
          <Recent />
          <CalendarCard />
        </div>
      </div>
    </Page>
  );
}

function DueNow(): ReactNode {
  const due = useDueReminders();
  const { shown, more } = useFirst(due, 5);
  if (due.length === 0) return null;
  return (
    <div className="due-now">
      <Card title={t.upcoming.dueNow} flush>
        <ul>
          {shown.map((prompt) => (
            <li key={prompt.id} className="item need">
              <Tile icon={BellRing} tone="warn" />
              <div className="grow">
                <Link className="plain-link prose brief" href={followUpPath(prompt.asked_by ?? '')}>
                  {prompt.text}
                </Link>
                <p className="muted small">
                  <Time at={prompt.created_at} isPast />
                </p>
              </div>
              <PromptChoices prompt={prompt} />
            </li>
          ))}
        </ul>
        {more}
      </Card>
    </div>
  );
}
