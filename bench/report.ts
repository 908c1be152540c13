import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chartOf } from './chart';
import type { Results } from './results';
import { tablesOf } from './tables';
import { scoresOf } from './targets';

const DOCS = join(__dirname, '..', 'docs');
const PLACE = /(<!-- generated: (\w+) -->\n)[\s\S]*?(<!-- end -->)/g;

/** Rewrites the marked places of docs/benchmarks.md and the README, and the chart. */
export function writeReport(results: Results): void {
  if (!results.comparisons?.[0].peer)
    throw new Error('The report needs a run with the peer: npm run bench -- --peer --out bench/figures.json');
  const tables = tablesOf(results);
  const fill = (_: string, open: string, name: string, close: string): string =>
    `${open}\n${tables[name] ?? 'Not measured.'}\n\n${close}`;
  for (const page of [join(DOCS, 'benchmarks.md'), join(DOCS, '..', 'README.md')])
    writeFileSync(page, readFileSync(page, 'utf8').replace(PLACE, fill));
  writeFileSync(join(DOCS, 'benchmarks.svg'), chartOf(scoresOf(results.comparisons)));
}
