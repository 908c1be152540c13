// Every public name of this code, one fact a line. A release keeps its lines, and later code must still have them all.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync } from '@swc/core';
import type { Command } from 'commander';
import { z } from 'zod';
import { createActivities } from '../../src/activities';
import { createProgram } from '../../src/cli/program';
import * as library from '../../src/client';
import { SettingsFile } from '../../src/domain/settings/settings';
import * as messages from '../../src/domain/workflows/messages';
import { COMMANDS } from '../../src/server/commands';
import { openApiDocument } from '../../src/server/openapi/document';
import * as workflows from '../../src/workflows';

const read = (path: string) => readFileSync(join(__dirname, '..', '..', path), 'utf8');

/** What an input may leave out or set to null is a promise too. An output is free to give more. */
export function fieldsOf(
  schema: any,
  path: string,
  side: 'input' | 'output',
  root = schema,
  open: string[] = [],
): string[] {
  if (typeof schema !== 'object') return [];
  const inner = (child: any, at: string) => fieldsOf(child, at, side, root, open);
  const { $ref, properties = {}, required = [] } = schema;
  if ($ref) {
    const target = $ref
      .split('/')
      .slice(1)
      .reduce((parent: any, name: string) => parent[name], root);
    return open.includes($ref) ? [] : fieldsOf(target, path, side, root, [...open, $ref]);
  }
  const types = [schema.type ?? []].flat().filter((type) => side === 'input' || type !== 'null');
  const values = schema.enum ?? ('const' in schema ? [schema.const] : []);
  return [
    path,
    ...types.map((type) => `${path}: ${type}`),
    ...values.map((value: unknown) => `${path} = ${value}`),
    ...[schema.anyOf, schema.oneOf, schema.allOf].flat().flatMap((each) => inner(each, path)),
    ...inner(schema.items, `${path}[]`),
    ...inner(schema.additionalProperties, `${path}.*`),
    ...Object.entries(properties).flatMap(([name, child]) => [
      ...inner(child, `${path}.${name}`),
      ...(side === 'input' && !required.includes(name) ? [`${path}.${name} is optional`] : []),
    ]),
  ];
}

function routes(): string[] {
  const document: any = JSON.parse(JSON.stringify(openApiDocument()));
  const bodies = (content: object | undefined, path: string, side: 'input' | 'output') =>
    Object.entries(content ?? {}).flatMap(([media, { schema }]) => [
      `${path} is ${media}`,
      ...fieldsOf(schema, path, side, document),
    ]);
  return Object.entries<object>(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { parameters, requestBody, responses }]) => {
      const route = `route ${method.toUpperCase()} ${path}`;
      return [
        route,
        ...parameters.flatMap((each: any) =>
          fieldsOf(each.schema, `${route} ${each.in}.${each.name}`, 'input', document),
        ),
        ...bodies(requestBody?.content, `${route} body`, 'input'),
        ...Object.entries<any>(responses).flatMap(([status, { content }]) => {
          const answer = status === 'default' ? 'error' : `${route} ${status}`;
          return [answer, ...bodies(content, answer, 'output')];
        }),
      ];
    }),
  );
}

function commands(command: Command, path: string): string[] {
  return [
    path,
    ...command.aliases().map((alias) => `${path} alias ${alias}`),
    ...command.registeredArguments.flatMap(({ required, variadic, argChoices = [] }, index) =>
      ['', !required && ' is optional', variadic && ' repeats', ...argChoices.map((choice) => ` = ${choice}`)]
        .filter((fact) => fact !== false)
        .map((fact) => `${path} argument ${index + 1}${fact}`),
    ),
    ...command.options.flatMap(({ long, short, required, optional, argChoices = [] }) =>
      [long, short]
        .filter(Boolean)
        .flatMap((flag) => [
          `${path} ${flag}${required || optional ? ' VALUE' : ''}`,
          ...argChoices.map((choice) => `${path} ${flag} = ${choice}`),
        ]),
    ),
    ...command.commands.flatMap((child) => commands(child, `${path} ${child.name()}`)),
  ];
}

function exported(): string[] {
  const { exports, bin } = JSON.parse(read('package.json'));
  // Types leave nothing behind at run time, so they are read from the source.
  const names = parseSync(read('src/client/index.ts'), { syntax: 'typescript' }).body.flatMap((statement: any) =>
    (statement.specifiers ?? []).flatMap(({ exported, orig }: any) => (exported ?? orig)?.value ?? []),
  );
  return [
    ...Object.keys(exports).map((entry) => `package entry ${entry}`),
    ...Object.keys(bin).map((name) => `package program ${name}`),
    ...names.map((name) => `export ${name}`),
    ...Object.keys(library).map((name) => `export ${name} is a value`),
  ];
}

/** The names of an entry for plugins, and the fields of its interfaces. */
function pluginEntry(entry: string, file: string): string[] {
  const names = parseSync(read(file), { syntax: 'typescript' }).body.flatMap((statement: any) => {
    const { type, specifiers, declaration } = statement;
    if (type === 'ExportNamedDeclaration') return specifiers.map(({ exported, orig }: any) => (exported ?? orig).value);
    if (type !== 'ExportDeclaration') return [];
    const name = (declaration.id ?? declaration.identifier ?? declaration.declarations[0].id).value;
    const fields = declaration.type === 'TsInterfaceDeclaration' ? declaration.body.body : [];
    return [
      name,
      ...fields.flatMap(({ key, optional }: any) => [
        `${name}.${key.value}`,
        ...(optional ? [`${name}.${key.value} is optional`] : []),
      ]),
    ];
  });
  return names.map((name) => `${entry} export ${name}`);
}

function methodsOf(object: object, path: string): string[] {
  const names = new Set(Object.keys(object).filter((name) => typeof (object as any)[name] === 'function'));
  for (let kind = Object.getPrototypeOf(object); Object.getPrototypeOf(kind); kind = Object.getPrototypeOf(kind))
    for (const name of Object.getOwnPropertyNames(kind)) names.add(name);
  return [...names].filter((name) => name !== 'constructor').map((name) => `${path}.${name}()`);
}

function clientMethods(): string[] {
  const client = new library.Belfry({ url: 'http://127.0.0.1', token: '' });
  // The transport is plumbing, whose private methods could not be told from the others.
  const groups = Object.entries(client).filter(([name]) => name !== 'http');
  return [...methodsOf(client, 'client'), ...groups.flatMap(([name, group]) => methodsOf(group, `client.${name}`))];
}

export function surface(): string[] {
  const facts = [
    ...routes(),
    ...fieldsOf(z.toJSONSchema(SettingsFile, { io: 'input' }), 'settings', 'input'),
    ...commands(createProgram(), 'command belfry'),
    ...COMMANDS.map(({ name }) => `chat command /${name}`),
    ...exported(),
    ...pluginEntry('belfry/plugin', 'src/plugin/index.ts'),
    ...pluginEntry('belfry/plugin/app', 'src/plugin/app.ts'),
    ...pluginEntry('belfry/plugin/testing', 'src/plugin/testing.ts'),
    ...clientMethods(),
    ...Object.keys(workflows).map((name) => `workflow ${name}`),
    ...Object.keys(createActivities({} as never)).map((name) => `activity ${name}`),
    ...Object.values(messages).map(({ type, name }) => `${type} ${name}`),
  ];
  return [...new Set(facts)].sort();
}
