import type { ChatInfo, ChatPatch } from '@belfry/domain/chats/chat';
import type { Effort } from '@belfry/domain/models/model';
import type { ReactNode } from 'react';
import { api } from '../../data/api';
import { cache } from '../../data/cache';
import { useAction } from '../../data/hooks';
import { useJobDefaults } from '../../data/shared';
import { t } from '../../strings';
import { type Options, optionsOf, Segments, Select } from '../../ui/fields';
import { Card } from '../../ui/layout';

export function ChatSettings({ info }: { info: ChatInfo }): ReactNode {
  const { mutate: change } = useAction((patch: ChatPatch) => api.chats.change(info.chat, patch), {
    after: (changed) => cache.setQueryData(['chat', info.chat], changed),
  });
  const defaults = useJobDefaults({ model: info.model ?? undefined, provider: info.provider ?? undefined }).data;
  const efforts: Options<Effort | ''> = [
    ['', t.common.inherit(defaults?.inherited.reasoning_effort ?? t.effort.unset)],
    ...(defaults?.efforts ?? []).map<[Effort, string]>((level) => [level, level]),
  ];
  return (
    <Card title={t.chat.settings} aside={<span className="muted small clip">{defaults?.inherited.model}</span>}>
      <div className="stack tight inline-fields">
        <Segments
          label={t.fields.internet.label}
          options={optionsOf(t.switches.internet)}
          value={info.internet}
          onChange={(internet) => change({ internet })}
        />
        <Segments
          label={t.fields.memory.label}
          options={optionsOf(t.switches.memory)}
          value={info.memory}
          onChange={(memory) => change({ memory })}
        />
        <Select
          label={t.fields.reasoning_effort.label}
          options={efforts}
          value={info.reasoning_effort ?? ''}
          onChange={(level) => change({ reasoning_effort: level || null })}
        />
      </div>
    </Card>
  );
}
