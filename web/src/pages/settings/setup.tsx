// The steps of a first visit. Each is tested by Belfry before it is saved.

import type { Provider } from '@belfry/domain/models/model';
import type { ChannelStep, ProviderInfo, SetUpChannel } from '@belfry/domain/settings/setup';
import { DAY } from '@belfry/domain/time/duration';
import { type ReactNode, useEffect, useState } from 'react';
import { Link } from 'wouter';
import { api } from '../../data/api';
import { useDraft } from '../../data/drafts';
import { useData } from '../../data/hooks';
import { useHidden, useStatus } from '../../data/shared';
import { NotificationToggle } from '../../shell/notification-toggle';
import { lookUp, t } from '../../strings';
import { fromServer } from '../../strings/from-server';
import { Action, Button, LinkButton } from '../../ui/buttons';
import { Select, TextInput } from '../../ui/fields';
import { ActionForm } from '../../ui/form';
import { dateTime, userZone } from '../../ui/format';
import { Card } from '../../ui/layout';
import { Callout, Loaded } from '../../ui/states';

const words = t.setup;
const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const SET_UP = 'set-up';

export const STEPS = [
  [words.model, ModelStep],
  [t.calendar.zone, ZoneStep],
  [words.channel, ChannelsStep],
] as const;

/** It begins while there is no model, and stays until its last step, or until it is put off. */
export function FirstVisit(): ReactNode {
  const [{ step, hasBegun }, progress] = useDraft(SET_UP, { step: 0, hasBegun: false });
  const setStep = (next: number): void => progress.set({ step: next, hasBegun: true });
  const hidden = useHidden();
  const hasNoModel = useStatus().data?.model === null;
  useEffect(() => {
    if (hasNoModel) progress.set({ ...progress.get(), hasBegun: true });
  }, [hasNoModel, progress]);
  const [title, Step] = STEPS[step] ?? STEPS[0];
  if (!hasBegun || !hidden || hidden.includes(SET_UP)) return null;
  const isLast = step === STEPS.length - 1;
  return (
    <Card title={words.title} aside={<span className="muted small">{words.step(step + 1, STEPS.length)}</span>}>
      <h3>{title}</h3>
      <Step />
      <hr />
      <div className="row">
        {!isLast && <Action look="quiet" label={words.later} run={() => api.app.hide(SET_UP)} done={words.putOff} />}
        <span className="grow" />
        {step > 0 && <Button label={words.back} onPress={() => setStep(step - 1)} />}
        {isLast ? (
          <Action label={words.finish} run={() => api.app.hide(SET_UP)} />
        ) : (
          <Button label={words.next} onPress={() => setStep(step + 1)} />
        )}
      </div>
    </Card>
  );
}

export const NoModel = (): ReactNode => (
  <Callout tone="warn">
    {words.noModel} <Link href="/settings">{words.setUpModel}</Link>
  </Callout>
);

function ModelStep(): ReactNode {
  const providers = useData(['providers'], [], async () => (await api.setup.providers()).items);
  const settings = useData(['settings'], ['settings'], () => api.settings.get());
  const data = providers.data && settings.data && { providers: providers.data, present: settings.data.model };
  return (
    <Loaded data={{ data, error: providers.error ?? settings.error }}>{(loaded) => <ModelForm {...loaded} />}</Loaded>
  );
}

function ModelForm({
  providers,
  present,
}: {
  providers: ProviderInfo[];
  present?: { provider: Provider; name: string; base_url?: string };
}): ReactNode {
  const [{ provider, address, key, name }, setChoice] = useState({
    provider: present?.provider ?? ('openai' as Provider),
    address: present?.base_url ?? '',
    key: '',
    name: present?.name ?? '',
  });
  const change = (part: object): void => setChoice((before) => ({ ...before, ...part }));
  const [found, setFound] = useState<string>();
  const info = providers.find((each) => each.provider === provider);
  const place = { provider, base_url: address.trim() || undefined, key: key.trim() || undefined };
  // Only when asked for, or the key would go to every address on the way to the right one.
  const [names, setNames] = useState<string[]>();
  const list = async (): Promise<number> => {
    const { items } = await api.setup.models(place);
    setNames(items.map((each) => each.name));
    if (items.length === 1) change({ name: items[0]?.name });
    return items.length;
  };
  return (
    <ActionForm
      submit={{ label: words.testAndSave }}
      run={() => {
        setFound(undefined);
        return api.setup.saveModel({ ...place, name });
      }}
      after={({ message }) => {
        setFound(message);
        change({ key: '' });
      }}
      beside={<Action label={words.listModels} run={list} done={words.listed} />}
    >
      <div className="form-grid">
        <Select
          label={t.fields.provider.label}
          options={providers.map((each) => [each.provider, lookUp(words.providers, each.provider)])}
          value={provider}
          onChange={(next) => change({ provider: next, address: '', key: '', name: '' })}
        />
        <TextInput
          name="base_url"
          label={t.followUp.condition.url}
          placeholder={info?.base_url ?? 'http://127.0.0.1:8000/v1'}
          code
          required={!info?.base_url}
          value={address}
          onChange={(typed) => change({ address: typed })}
        />
        <TextInput
          name="key"
          label={words.key}
          hint={info?.has_key ? words.keyKept : words.keyHint}
          type="password"
          required={info?.needs_key && !info.has_key && provider !== present?.provider && !address}
          value={key}
          onChange={(typed) => change({ key: typed })}
        />
        <TextInput
          name="name"
          label={t.fields.model.label}
          suggestions={names}
          code
          required
          value={name}
          onChange={(typed) => change({ name: typed })}
        />
      </div>
      {found && <Callout tone="info">{found}</Callout>}
    </ActionForm>
  );
}

function ZoneStep(): ReactNode {
  const [timezone, setTimezone] = useState(isElsewhere() ? BROWSER_ZONE : userZone.get());
  const [saved, setSaved] = useState<string>();
  return (
    <ActionForm
      submit={{ label: t.common.save }}
      run={() => api.agenda.changeTimezone({ timezone })}
      after={(now) => setSaved(now.timezone)}
    >
      <TextInput
        name="timezone"
        label={t.calendar.place}
        hint={words.zoneNow(userZone.get())}
        suggestions={Intl.supportedValuesOf('timeZone')}
        required
        value={timezone}
        onChange={setTimezone}
      />
      {saved && <Callout tone="info">{words.itIsNow(dateTime(Date.now(), saved), saved)}</Callout>}
    </ActionForm>
  );
}

/** Two names for one clock are no reason to ask. */
const isElsewhere = (): boolean =>
  [Date.now(), Date.now() + 182 * DAY].some((ms) => dateTime(ms, BROWSER_ZONE) !== dateTime(ms));

export function ZoneOffer(): ReactNode {
  const zone = useStatus().data?.timezone;
  const id = `zone ${zone} ${BROWSER_ZONE}`;
  if (useHidden()?.includes(id) !== false || !zone || !isElsewhere()) return null;
  return (
    <Callout tone="info">
      <div className="stack tight">
        {words.otherZone(BROWSER_ZONE, zone)}
        <div className="row">
          <Action
            small
            label={words.useZone(BROWSER_ZONE)}
            run={() => api.agenda.changeTimezone({ timezone: BROWSER_ZONE })}
            done={t.calendar.zoneChanged(BROWSER_ZONE)}
          />
          <Action small look="quiet" label={words.keepZone(zone)} run={() => api.app.hide(id)} />
        </div>
      </div>
    </Callout>
  );
}

function ChannelsStep(): ReactNode {
  const channels = useData(['setup-channels'], ['settings'], () => api.setup.channels());
  return (
    <Loaded data={channels}>
      {({ items }) => (
        <>
          <p className="muted">{words.channelHint}</p>
          <NotificationToggle />
          {items.map((channel) => channel.scheme !== 'push' && <Channel key={channel.scheme} {...channel} />)}
          <p className="muted">{words.voiceHint}</p>
          <div className="row">
            <LinkButton href="/settings/all?open=voice" label={words.setUpVoice} />
          </div>
        </>
      )}
    </Loaded>
  );
}

/** The channel asks its own questions, as it does in `belfry init`. */
function Channel({ scheme, label, is_set_up }: SetUpChannel): ReactNode {
  const [talk, setTalk] = useState<{ answers: string[]; step: ChannelStep }>();
  const [typed, setTyped] = useState('');
  const answer = async (answers: string[]): Promise<void> => {
    const step = await api.setup.channel(scheme, answers);
    setTalk({ answers, step });
    setTyped(step.suggested ?? '');
  };
  const said = talk && talk.step.said.length > 0 && <Callout tone="info">{talk.step.said.join('\n')}</Callout>;
  if (!talk?.step.question) {
    return (
      <>
        <div className="row">
          <Action label={(is_set_up ? words.testChannel : words.setUpChannel)(label)} run={() => answer([])} />
        </div>
        {said}
      </>
    );
  }
  return (
    <ActionForm
      submit={{ label: words.goOn }}
      run={() => answer([...talk.answers, typed])}
      beside={<Button label={t.common.close} look="quiet" onPress={() => setTalk(undefined)} />}
    >
      <strong>{label}</strong>
      {said}
      <TextInput
        key={talk.step.question}
        label={fromServer(talk.step.question)}
        type={talk.step.secret ? 'password' : 'text'}
        autoFocus
        value={typed}
        onChange={setTyped}
      />
    </ActionForm>
  );
}
