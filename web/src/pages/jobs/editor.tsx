import type { Job, JobDefinition, JobPatch } from '@belfry/domain/jobs/job';
import { type ReactNode, useEffect, useState } from 'react';
import { Form } from 'react-aria-components/Form';
import { useAction } from '../../data/hooks';
import { t } from '../../strings';
import { Button } from '../../ui/buttons';
import { Callout } from '../../ui/states';
import { ADVANCED, FIELD_NAMES, FIELDS, type Field, type FieldName, type Group } from './field-table';

const words = t.editor;

type Edits = Partial<JobDefinition>;

/** By job, so that a look at another page loses nothing. */
const unsaved = new Map<string, Edits>();

interface EditorProps {
  id: string;
  stored: JobDefinition;
  /** Gets the fields that differ from `stored`, and no others. */
  save(changes: JobPatch): Promise<Job>;
  after(saved: Job): void;
  submitLabel: string;
  extra?: ReactNode;
}

/** Holds only what was typed. Every other field follows `stored`, so a change made elsewhere is never written over. */
export function JobEditor({ id, stored, save, after, submitLabel, extra }: EditorProps): ReactNode {
  const [edits, setEdits] = useState(unsaved.get(id) ?? {});
  useEffect(() => void unsaved.set(id, edits), [id, edits]);
  const changed = FIELD_NAMES.filter(
    (name) => name in edits && JSON.stringify(edits[name]) !== JSON.stringify(stored[name]),
  );
  const saving = useAction(() => save(Object.fromEntries(changed.map((name) => [name, edits[name]]))), {
    inline: true,
    done: t.common.saved,
    after(saved) {
      unsaved.delete(id);
      setEdits({});
      after(saved);
    },
  });
  useLeaveWarning(changed.length > 0);

  // A stored job's own times hold only for its own zone.
  const job = { ...stored, ...edits, ...(changed.includes('timezone') && { next_times: undefined }) };
  const fieldOf = <Name extends FieldName>(name: Name): ReactNode => {
    const { control: Control, wide }: Field<Name> = FIELDS[name];
    const onChange = (value: JobDefinition[Name]): void => setEdits((before) => ({ ...before, [name]: value }));
    const { label, hint } = t.fields[name as FieldName];
    return (
      <div key={name} className={wide ? 'whole' : undefined}>
        <Control {...{ label, hint, job, onChange }} stored={stored[name]} value={(job as JobDefinition)[name]} />
      </div>
    );
  };
  const discard = (): void => {
    setEdits({});
    saving.reset();
  };

  return (
    <Form
      className="stack editor"
      validationBehavior="aria"
      onSubmit={(event) => {
        event.preventDefault();
        saving.mutate();
      }}
    >
      {(Object.keys(words.groups) as Group[]).map((group) => (
        <details key={group} className="card group" open={!ADVANCED.includes(group)}>
          <summary>
            <strong>{words.groups[group].title}</strong>
            <span className="muted small">{words.groups[group].text}</span>
          </summary>
          <div className="form-grid">{FIELD_NAMES.filter((name) => FIELDS[name].group === group).map(fieldOf)}</div>
        </details>
      ))}
      <div className={changed.length > 0 ? 'save-bar floating stack tight' : 'save-bar stack tight'}>
        {saving.error && <Callout tone="bad">{saving.error.message}</Callout>}
        <div className="row">
          <div className="grow muted small">
            {extra ??
              (changed.length > 0
                ? words.changed(changed.map((name) => t.fields[name].label).join(', '))
                : words.unchanged)}
          </div>
          {!extra && changed.length > 0 && <Button label={words.discard} look="quiet" onPress={discard} />}
          <Button
            type="submit"
            look="primary"
            label={submitLabel}
            isDisabled={changed.length === 0}
            isPending={saving.isPending}
          />
        </div>
      </div>
    </Form>
  );
}

function useLeaveWarning(hasUnsaved: boolean): void {
  useEffect(() => {
    const warn = (event: Event): void => event.preventDefault();
    if (hasUnsaved) addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [hasUnsaved]);
}
