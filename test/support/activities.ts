import { MockActivityEnvironment } from '@temporalio/testing';
import { DefaultLogger } from '@temporalio/worker';

const logger = new DefaultLogger('ERROR');

/** As much of a client as a step needs to ask whether it is still its worker's. After a stall, any step asks. */
export const clientThatHears = (heartbeat = async (): Promise<unknown> => undefined) => ({
  activity: { heartbeat },
  withDeadline: (_: number, ask: () => unknown) => ask(),
});

/** Runs an activity as if Temporal had just scheduled it. */
export function runActivity(activity: any, deps: object, input: object, info?: object): Promise<any> {
  const environment = new MockActivityEnvironment(
    { currentAttemptScheduledTimestampMs: Date.now(), ...info },
    { logger },
  );
  return environment.run(activity, deps, input);
}
