import type { Job } from '@belfry/domain/jobs/job';
import { Pause, Play, Trash2, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { api } from '../../data/api';
import { t } from '../../strings';
import { Action } from '../../ui/buttons';
import { Confirm } from '../../ui/dialogs';

const words = t.jobs;

export function RunAndPause({ job: { id, state }, compact }: { job: Job; compact?: boolean }): ReactNode {
  const look = compact ? ({ iconOnly: true, small: true, look: 'quiet' } as const) : {};
  const toggle =
    state === 'paused'
      ? { label: t.common.resume, icon: Play, run: () => api.jobs.resume(id), done: words.resumed }
      : { label: t.common.pause, icon: Pause, run: () => api.jobs.pause(id), done: words.paused };
  return (
    <>
      <Action label={words.runNow} icon={Zap} {...look} run={() => api.jobs.run(id)} done={words.started} />
      {state !== 'completed' && <Action {...toggle} {...look} />}
    </>
  );
}

export function RemoveJob({ job: { id, name } }: { job: Job }): ReactNode {
  return (
    <Confirm
      label={t.common.remove}
      icon={Trash2}
      iconOnly
      question={words.removeQuestion(name)}
      detail={words.removeDetail}
      run={() => api.jobs.remove(id).then(() => navigate('/jobs'))}
      done={t.common.removed}
    />
  );
}
