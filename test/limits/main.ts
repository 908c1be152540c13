// npm run limits: how long each refusal takes under a capped heap, and each parser on its slowest flood.
import { existsSync, readFileSync } from 'node:fs';
import { buildForTests } from '../support/build';
import { CASES } from './cases';
import { PARSERS } from './parsers';
import { HEAP_MB, startRig } from './rig';
import { slowestFlood } from './slowest';

const row = (ms: number, ...cells: string[]) => console.log(`${ms.toFixed(0).padStart(6)} ms  ${cells.join(': ')}`);

/** Unlike the clock, this does not count what else the machine is busy with. Only Linux tells it. */
function processorMs(pid?: number): number {
  if (!existsSync(`/proc/${pid}/stat`)) return Number.NaN;
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) * 10;
}

async function timeRefusals(): Promise<void> {
  await buildForTests();
  const rig = await startRig();
  console.log(`Belfry's processor time from request to answer, with a heap of ${HEAP_MB} MB:`);
  try {
    for (const { limit, refusal, prepare, send } of CASES) {
      await prepare?.(rig);
      const [startedMs, usedMs] = [performance.now(), processorMs(rig.belfry.pid())];
      const answer = await send(rig);
      if (!refusal.test(answer)) throw new Error(`${limit} was not refused: ${answer.slice(0, 300)}`);
      row(
        processorMs(rig.belfry.pid()) - usedMs,
        limit,
        `${Math.round(performance.now() - startedMs)} ms by the clock`,
      );
    }
    const { status } = await fetch(`${rig.belfry.url}/healthz`);
    if (status !== 200) throw new Error(`Afterwards, /healthz answers ${status}.`);
  } finally {
    await rig.close();
  }
}

async function timeParsers(): Promise<void> {
  console.log('Processor time on the slowest flood that was found:');
  for (const parser of PARSERS) {
    const { ms, input } = await slowestFlood(parser);
    row(ms, parser.name, `${parser.length} characters of ${input}`);
  }
}

const parts = { refusals: timeRefusals, parsers: timeParsers };
const named = process.argv.slice(2);

void (async () => {
  for (const [name, time] of Object.entries(parts)) if (named.length === 0 || named.includes(name)) await time();
})();
