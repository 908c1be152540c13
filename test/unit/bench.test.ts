import { spreadOf, untilQuiet } from '../../bench/stats';
import { scoresOf, times } from '../../bench/targets';

test('the median of an even count lies between its middle two, and of nothing there is none', () => {
  expect(spreadOf([100, 9, 20, 1])).toEqual({ median: 14.5, min: 1, max: 100, samples: 4 });
  expect(() => spreadOf([])).toThrow('Nothing was measured');
});

test('a near miss is a miss, is not rounded up to its target, and a measure that one side lacks is left out', () => {
  const belfry = {
    start: spreadOf([1001]),
    listing: spreadOf([100]),
    idle: { mib: 1, mib_by_process: [], cpu_percent: 0 },
  };
  const scores = scoresOf([{ belfry, peer: { version: '1', start: spreadOf([8000]), listing: spreadOf([1500]) } }]);
  expect(scores.map(({ name, ratio, met }) => [name, times(ratio.median), met])).toEqual([
    ['Start to ready', '7.9×', false],
    ['CLI listing', '15.0×', true],
  ]);
});

test('a ratio is taken within each run, and the median run decides', () => {
  const run = (own: number, peer: number) => ({
    belfry: { start: spreadOf([own]) },
    peer: { version: '1', start: spreadOf([peer]) },
  });
  expect(scoresOf([run(1, 20), run(2, 10), run(3, 21)])).toMatchObject([
    { ratio: { median: 7, min: 5, max: 20 }, met: false },
  ]);
});

test('an answer that never comes is left out, and with all there nothing is waited for', async () => {
  const [one, two] = [Promise.resolve(1), Promise.resolve(2)];
  expect(await untilQuiet([one, new Promise(() => {}), two], 1)).toEqual([1, 2]);
  expect(await untilQuiet([one, two], 3_600_000)).toEqual([1, 2]);
});
