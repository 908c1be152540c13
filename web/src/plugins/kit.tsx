// Plugins get thin wrappers with few props, so that the app's own components stay free to change.
import { API_ROOT } from '@belfry/api/contract';
import { MINUTE } from '@belfry/domain/time/duration';
import type { AppComponents, AppKit, Shown } from '@belfry/plugin/app';
import { createElement, type ReactNode, useEffect, useState } from 'react';
import { useData } from '../data/hooks';
import { language, t } from '../strings';
import { Action } from '../ui/buttons';
import { TextInput } from '../ui/fields';
import { ActionForm } from '../ui/form';
import { Card, Facts } from '../ui/layout';
import { Markdown } from '../ui/markdown';
import { Callout, Loaded } from '../ui/states';

const node = (shown: Shown): ReactNode => shown as ReactNode;

const UI: AppComponents = {
  Button: ({ label, onPress, primary }) => (
    <Action label={label} look={primary ? 'primary' : 'plain'} run={async () => onPress()} />
  ),
  Callout: ({ tone = 'info', children }) => (
    <Callout tone={tone}>
      <div>{node(children)}</div>
    </Callout>
  ),
  Card: ({ title, children }) => <Card title={title}>{node(children)}</Card>,
  Facts: ({ facts }) => <Facts facts={facts.map(([label, value]) => [label, value === 0 ? '0' : node(value)])} />,
  Form: ({ label, onSubmit, children }) => (
    <ActionForm submit={{ label }} run={async () => onSubmit()}>
      {node(children)}
    </ActionForm>
  ),
  Loaded: ({ from, show }) => <Loaded data={from}>{(data) => node(show(data))}</Loaded>,
  Markdown: ({ text }) => <Markdown text={text} />,
  Row: ({ children }) => <div className="row">{node(children)}</div>,
  TextInput: ({ label, value, onChange }) => <TextInput label={label} value={value} onChange={onChange} />,
};

export function kitFor(plugin: string): AppKit {
  const root = `${API_ROOT}/plugins/${encodeURIComponent(plugin)}/`;

  async function request<T>(method: string, path: string, body?: unknown): Promise<T> {
    const json = body !== undefined && { body: JSON.stringify(body), headers: { 'Content-Type': 'application/json' } };
    const response = await fetch(root + path.replace(/^\//, ''), { method, ...json });
    if (response.ok) return JSON.parse((await response.text()) || 'null');
    const { error } = (await response.json().catch(() => null)) ?? {};
    throw new Error(error?.message ?? t.plugins.refused(`${method} ${path}`, response.status));
  }

  return {
    h: createElement as AppKit['h'],
    ui: { ...UI },
    language,
    request,
    useData<T>(path: string) {
      const read = (): Promise<T> => request('GET', path);
      const { data, error } = useData(['plugin', plugin, path], [], read, { refetchInterval: MINUTE });
      return { data, error };
    },
    useState,
    useEffect,
  };
}
