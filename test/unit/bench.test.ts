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
  const scores = scoresOf({ belfry, peer: { version: '1', start: spreadOf([6000]), listing: spreadOf([1000]) } });
  expect(scores.map(({ name, ratio, met }) => [name, times(ratio), met])).toEqual([
    ['Start to ready', '5.9×', false],
    ['CLI listing', '10.0×', true],
  ]);
});

test('an answer that never comes is left out, and with all there nothing is waited for', async () => {
  const [one, two] = [Promise.resolve(1), Promise.resolve(2)];
  expect(await untilQuiet([one, new Promise(() => {}), two], 1)).toEqual([1, 2]);
  expect(await untilQuiet([one, two], 3_600_000)).toEqual([1, 2]);
});
