// Any setting as a field, from its JSON Schema, so that a new setting needs no work here.

import { isFields, parseJson } from '@belfry/domain/json';
import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useParam } from '../../data/hooks';
import { useNames } from '../../data/names';
import { useChats } from '../../data/shared';
import { lookUp, t } from '../../strings';
import { fromServer } from '../../strings/from-server';
import { Button } from '../../ui/buttons';
import { type FieldProps, Lines, NumberInput, type Options, Select, TextInput, Toggle } from '../../ui/fields';
import { Named } from '../../ui/form';
import { dotted } from '../../ui/format';

const words = t.settings;

export interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  /** Of a map whose keys the owner names. */
  additionalProperties?: Schema | false;
  items?: Schema;
}

export type Fields = Record<string, unknown>;

interface Props<Value = unknown> {
  /** As a refusal names it. */
  path: string;
  label: string;
  schema: Schema;
  value: Value | undefined;
  /** Undefined brings the default back. */
  onChange(value: unknown): void;
}

export const labelOf = (key: string): string =>
  lookUp(words.keys, key, key.charAt(0).toUpperCase() + key.slice(1).replaceAll('_', ' '));

const isGroup = ({ type, items }: Schema): boolean => type === 'object' || items?.type === 'object';

const hintOf = ({ description = '', items }: Schema): string =>
  dotted(fromServer(description).replaceAll('`', ''), items?.enum?.join(', '));

function SchemaField(props: Props): ReactNode {
  const { schema, label, path } = props;
  const [open] = useParam('open');
  if (!isGroup(schema))
    return (
      <Named name={path}>
        <Plain {...props} />
      </Named>
    );
  return (
    <details className="whole nested" open={open === path}>
      <summary>{label}</summary>
      <Group {...props} />
    </details>
  );
}

export function Group(props: Props): ReactNode {
  const { schema } = props;
  if (!isGroup(schema)) return <SchemaField {...props} />;
  const Parts = schema.items ? List : schema.additionalProperties ? NamedEntries : Section;
  return (
    <div className="stack">
      {schema.description && <p className="muted small">{hintOf(schema)}</p>}
      <Parts {...(props as Props<never>)} />
    </div>
  );
}

function Section({ path, schema: { properties = {} }, value = {}, onChange }: Props<Fields>): ReactNode {
  return (
    <div className="form-grid">
      {Object.entries(properties).map(([key, schema]) => (
        <SchemaField
          key={key}
          path={`${path}.${key}`}
          label={labelOf(key)}
          schema={schema}
          value={value[key]}
          onChange={(next) => onChange({ ...value, [key]: next })}
        />
      ))}
    </div>
  );
}

function Entry({ remove, ...props }: Props & { remove(): void }): ReactNode {
  const button = (
    <Button label={words.removeEntry(props.label)} icon={Trash2} iconOnly small look="quiet" onPress={remove} />
  );
  if (!isGroup(props.schema))
    return (
      <div className="spread">
        <div className="grow">
          <SchemaField {...props} />
        </div>
        {button}
      </div>
    );
  return (
    <fieldset className="entry stack tight" aria-label={props.label}>
      <div className="spread">
        <strong className="prose">{props.label}</strong>
        {button}
      </div>
      <Group {...props} />
    </fieldset>
  );
}

function NamedEntries({ path, label, schema, value = {}, onChange }: Props<Fields>): ReactNode {
  const [name, setName] = useState('');
  const inner = schema.additionalProperties as Schema;
  const add = (): void => {
    onChange({ [name.trim()]: isGroup(inner) ? {} : '', ...value });
    setName('');
  };
  return (
    <>
      {Object.entries(value).map(
        ([key, entry]) =>
          entry !== undefined && (
            <Entry
              key={key}
              path={`${path}.${key}`}
              label={key}
              schema={inner}
              value={entry}
              onChange={(next) => onChange({ ...value, [key]: next ?? '' })}
              remove={() => onChange(Object.fromEntries(Object.entries(value).filter(([other]) => other !== key)))}
            />
          ),
      )}
      <div className="spread bottom">
        <div className="grow">
          <TextInput label={words.newEntry(label)} code value={name} onChange={setName} />
        </div>
        <Button label={words.add} icon={Plus} isDisabled={!name.trim()} onPress={add} />
      </div>
    </>
  );
}

function List({ path, label, schema: { items = {} }, value = [], onChange }: Props<unknown[]>): ReactNode {
  return (
    <>
      {value.map((item, index) => (
        <Entry
          key={index}
          path={`${path}[${index}]`}
          label={`${label} ${index + 1}`}
          schema={items}
          value={item}
          onChange={(next) => onChange(value.with(index, next))}
          remove={() => onChange(value.toSpliced(index, 1))}
        />
      ))}
      <div className="row">
        <Button label={words.add} icon={Plus} onPress={() => onChange([...value, {}])} />
      </div>
    </>
  );
}

const isNumeric = ({ type }: Schema): boolean => type === 'integer' || type === 'number';

function ChatChoice(field: FieldProps<string>): ReactNode {
  const nameOf = useNames();
  const chats = new Set([field.value, ...(useChats().data ?? []).map(({ chat }) => chat)]);
  return <Select {...field} options={[...chats].map((chat) => [chat, nameOf(chat)])} />;
}

function Plain({ path, label, schema, value, onChange }: Props): ReactNode {
  const field = { label, hint: hintOf(schema) };
  if (path === 'default_chat') return <ChatChoice {...field} value={String(value)} onChange={onChange} />;
  const choices = schema.enum ?? schema.anyOf?.[0]?.enum;
  const placeholder = schema.default === undefined ? undefined : String(schema.default);
  if (choices) {
    const options: Options<string> = [
      ['', placeholder ? t.common.inherit(placeholder) : words.unset],
      ...choices.map((each): [string, string] => [each, each]),
    ];
    return (
      <Select
        {...field}
        options={options}
        value={String(value ?? '')}
        onChange={(next) => onChange(next || undefined)}
      />
    );
  }
  if (schema.type === 'boolean')
    return <Toggle {...field} value={Boolean(value ?? schema.default)} onChange={onChange} />;
  if (schema.items) {
    const { items } = schema;
    // A list that mixes texts and maps, as that of plugins does, has each map as a line of JSON.
    const show = (item: unknown): string => (isFields(item) ? JSON.stringify(item) : String(item));
    function read(line: string): unknown {
      if (items.anyOf && line.startsWith('{')) return parseJson(line) ?? { line };
      return isNumeric(items) && /^-?\d+$/.test(line) ? Number(line) : line;
    }
    return (
      <Lines
        {...field}
        value={((value ?? []) as unknown[]).map(show)}
        onChange={(lines) => onChange(lines.map(read))}
      />
    );
  }
  if (isNumeric(schema))
    return (
      <NumberInput
        {...field}
        placeholder={placeholder}
        value={(value ?? null) as number | null}
        onChange={(next) => onChange(next ?? undefined)}
      />
    );
  return (
    <TextInput
      {...field}
      placeholder={placeholder}
      code
      value={String(value ?? '')}
      onChange={(next) => onChange(next || undefined)}
    />
  );
}
