// Names what failed and prints the totals, so that the end of a long log says it all. An argument is a `jest --json`
// report, or `name=passed` or `name=failed` for a check outside jest. A file that could not load counts as one
// failure, and so does a report that was never written.
const { existsSync, readFileSync } = require('node:fs');
const { relative } = require('node:path');

function failuresIn(file) {
  const path = relative('.', file.name);
  const failed = file.assertionResults.filter((test) => test.status === 'failed');
  if (failed.length > 0) return failed.map((test) => `${path}: ${test.fullName}`);
  return file.status === 'failed' ? [path] : [];
}

function outcomeOf(source) {
  const [, check, result] = /^(.+)=(passed|failed)$/.exec(source) ?? [];
  if (result === 'passed') return { passed: 1, failures: [], skipped: 0 };
  if (result === 'failed') return { passed: 0, failures: [check], skipped: 0 };
  if (!existsSync(source)) return { passed: 0, failures: [`${source} was not written`], skipped: 0 };
  const report = JSON.parse(readFileSync(source, 'utf8'));
  return {
    passed: report.numPassedTests,
    failures: report.testResults.flatMap(failuresIn),
    skipped: report.numPendingTests + report.numTodoTests,
  };
}

const outcomes = process.argv.slice(2).map(outcomeOf);
const failures = outcomes.flatMap((outcome) => outcome.failures);
const [passed, skipped] = ['passed', 'skipped'].map((key) => outcomes.reduce((sum, each) => sum + each[key], 0));
for (const failure of failures) console.log(`FAILED ${failure}`);
console.log(`${passed} passed, ${failures.length} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
process.exitCode = failures.length > 0 ? 1 : 0;
