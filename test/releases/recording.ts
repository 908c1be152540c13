// Takes histories and databases from a Belfry, with nothing left in them that names the machine they were made on.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { version } from '../../src/lib/version';
import type { TestBelfry } from '../support/belfry';
import { DATABASES, RELEASES, type Recorded } from './release';

/** Gives a function that writes one fixture of this version, after making sure that it would replace none. */
export function fixture(name: string, folder = join(RELEASES, version())) {
  const path = join(folder, name);
  if (existsSync(path)) {
    const fix = 'Raise the version in package.json, or, if this one is not released yet, delete its folder.';
    throw new Error(`${path} exists, and what a release left behind never changes. ${fix}`);
  }
  return (content: string | Buffer) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, name.endsWith('.gz') ? gzipSync(content, { level: 9 }) : content, { flag: 'wx' });
  };
}

/** The same for a whole home, which is written once its Belfry has ended. `facts` is what a later test looks for in it. */
export function homeFixture(factsFile: string) {
  const beside = (name: string) => fixture(join(dirname(factsFile), name));
  const [writeFacts, writeHistories] = [fixture(factsFile), beside('histories.json.gz')];
  const writeDatabases = DATABASES.map((name) => beside(`${name}.gz`));
  return (belfry: TestBelfry, facts: object, histories: Recorded[]) => {
    for (const [index, bytes] of databasesIn(belfry).entries()) writeDatabases[index](bytes);
    writeFacts(`${JSON.stringify(facts, null, 2)}\n`);
    writeHistories(JSON.stringify(histories));
  };
}

const tracesOf = ({ home }: TestBelfry) => [home, join(__dirname, '..', '..'), `@${hostname()}`];

/** Keeps the length, on which the protocol buffers around a trace depend. */
function scrub(belfry: TestBelfry, bytes: Buffer): Buffer {
  let text = bytes.toString('latin1');
  for (const trace of tracesOf(belfry).map((each) => Buffer.from(each).toString('latin1')))
    text = text.replaceAll(trace, trace[0].padEnd(trace.length, 'x'));
  return Buffer.from(text, 'latin1');
}

export async function historiesIn(belfry: TestBelfry): Promise<Recorded[]> {
  const { workflow } = await belfry.temporal();
  const clean = (name: string, value: unknown) => {
    if (name === 'stackTrace') return '';
    if (typeof value !== 'string') return value;
    const encoding = name === 'data' ? 'base64' : 'utf8';
    return scrub(belfry, Buffer.from(value, encoding)).toString(encoding);
  };
  const runs = new Map<string, Recorded>();
  // The list is written late, so it is read until it has nothing new.
  for (let known = -1; runs.size > known; await new Promise((resolve) => setTimeout(resolve, 3000))) {
    known = runs.size;
    for await (const { workflowId, runId, type } of workflow.list()) {
      if (runs.has(runId)) continue;
      const json = historyToJSON(await workflow.getHandle(workflowId, runId).fetchHistory());
      runs.set(runId, { type, workflowId, history: JSON.parse(json, clean) });
    }
  }
  return [...runs.values()];
}

/** Each of `DATABASES` of a Belfry that has ended, in one file. The home is of no use afterwards. */
function databasesIn(belfry: TestBelfry): Buffer[] {
  return DATABASES.map((name) => {
    // `sql` opens only the store, so each database takes that name in turn.
    for (const suffix of name === 'belfry.db' ? [] : ['', '-wal', '-shm']) {
      const [from, to] = [name, 'belfry.db'].map((each) => join(belfry.home, each + suffix));
      rmSync(to, { force: true });
      if (existsSync(from)) renameSync(from, to);
    }
    scrubRows(belfry);
    belfry.sql('pragma wal_checkpoint(truncate)');
    // Free space holds old rows too, and only a build of SQLite that takes Temporal's odd quotes could vacuum it.
    return scrub(belfry, readFileSync(join(belfry.home, 'belfry.db')));
  });
}

/** Row by row, since in the file a trace may be split between two pages. */
function scrubRows(belfry: TestBelfry) {
  const columns = belfry.sql(
    `select t.name as source, c.name as field from sqlite_schema t, pragma_table_info(t.name) c
     where t.type = 'table' and t.sql not like 'create virtual%'`,
  );
  for (const { source, field } of columns) {
    const bytes = `cast("${field}" as blob)`;
    const found = tracesOf(belfry).map((trace) => `instr(${bytes}, x'${Buffer.from(trace).toString('hex')}')`);
    const query = `select distinct hex("${field}") as hex, typeof("${field}") as type from "${source}"`;
    for (const { hex, type } of belfry.sql(`${query} where ${found.join(' or ')}`)) {
      const clean = scrub(belfry, Buffer.from(hex, 'hex')).toString('hex');
      belfry.sql(`update "${source}" set "${field}" = cast(x'${clean}' as ${type}) where ${bytes} = x'${hex}'`);
    }
  }
}
