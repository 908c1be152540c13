import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../data/api';
import { useData } from '../../data/hooks';
import { t } from '../../strings';
import { Action } from '../../ui/buttons';
import { Card } from '../../ui/layout';
import { Time } from '../../ui/time';

const words = t.agents;

/** What other agents have handed to Belfry, while it is unfinished. */
export function AgentTasks(): ReactNode {
  const { data } = useData(['a2a-tasks'], ['a2a_task'], () => api.a2aTasks.list({ open: 'true' }));
  if (!data?.items.length) return null;
  return (
    <Card title={words.tasks} flush>
      <ul>
        {data.items.map(({ id, caller, request, state, due_at }) => (
          <li key={id} className="item">
            <div className="grow">
              <p className="prose brief">{request}</p>
              <p className="muted small">
                {caller}
                {state === 'input_required' && ` · ${words.needsCaller}`}
                {due_at && ' · '}
                {due_at && <Time at={due_at} />}
              </p>
            </div>
            <Action small iconOnly look="quiet" icon={X} label={words.cancel} run={() => api.a2aTasks.cancel(id)} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
