import {
  ApplicationFailure,
  type Client,
  isGrpcServiceError,
  NamespaceNotFoundError,
  ServiceError,
  WithStartWorkflowOperation,
  type WorkflowExecutionDescription,
  WorkflowNotFoundError,
  type WorkflowOptions,
  WorkflowUpdateRPCTimeoutOrCancelledError,
} from '@temporalio/client';
import type { Priority, SignalDefinition, UpdateDefinition, Workflow } from '@temporalio/common';
import { BelfryError, ERROR_STATUS, type ErrorCode, messageOf } from '../domain/errors';
import { SEARCH_ATTRIBUTE, TASK_QUEUE, WORKFLOW_DEFAULTS } from '../domain/workflows/ids';
import type { WorkflowCall, WorkflowType } from '../domain/workflows/inputs';
import { refreshSignal } from '../domain/workflows/messages';
import { searchAttributesOf } from '../domain/workflows/search-attributes';

const DEADLINE_MS = 15_000;
const REFRESH_DEADLINE_MS = 1000;
const ATTRIBUTES_RETRY_MS = 5000;

/** A workflow to start, unless it is already running. */
export type Start<Type extends WorkflowType = WorkflowType> = WorkflowCall<Type> & {
  workflowId: string;
  staticSummary: string;
  priority?: Priority;
  /** In milliseconds. */
  startDelay?: number;
};

/** Whatever has a client, such as the services' core. */
export interface Caller {
  temporal: Client;
}

export class TemporalUnavailable extends BelfryError {
  constructor(cause: string) {
    const advice = 'The request may still take effect: look before you repeat it, or run: belfry doctor';
    super('unavailable', `Temporal did not answer (${cause}). ${advice}`);
  }
}

/** A workflow's refusal comes back as the error that it began as. */
function translate(error: unknown): unknown {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause instanceof ApplicationFailure && cause.type && cause.type in ERROR_STATUS) {
      return new BelfryError(cause.type as ErrorCode, cause.message);
    }
  }
  if (
    error instanceof ServiceError ||
    // A server that has only just started again says this of a namespace that it has.
    error instanceof NamespaceNotFoundError ||
    error instanceof WorkflowUpdateRPCTimeoutOrCancelledError ||
    isGrpcServiceError(error)
  ) {
    return new TemporalUnavailable(messageOf(error.cause ?? error));
  }
  return error;
}

export function call<T>({ temporal }: Caller, request: () => Promise<T>, deadlineMs = DEADLINE_MS): Promise<T> {
  return temporal.withDeadline(Date.now() + deadlineMs, request).catch((error: unknown) => {
    throw translate(error);
  });
}

async function unlessClosed<T>(request: Promise<T>): Promise<{ result: T } | undefined> {
  try {
    return { result: await request };
  } catch (error) {
    // The second is an update that the workflow took just as it ended.
    const ended = (error as { cause?: { type?: string } }).cause?.type === 'AcceptedUpdateCompletedWorkflow';
    if (error instanceof WorkflowNotFoundError || ended) return undefined;
    throw error;
  }
}

/** Undefined if the workflow is not running. */
export function update<Result, Args extends unknown[]>(
  caller: Caller,
  workflowId: string,
  { name }: UpdateDefinition<Result, Args>,
  ...args: Args
): Promise<{ result: Result } | undefined> {
  const handle = caller.temporal.workflow.getHandle(workflowId);
  return unlessClosed(
    call(caller, () => handle.executeUpdate<Result, [unknown]>(name, { args: args as unknown as [unknown] })),
  );
}

/** False if the workflow is not running. */
export async function signal<Args extends unknown[]>(
  caller: Caller,
  workflowId: string,
  { name }: SignalDefinition<Args>,
  ...args: Args
): Promise<boolean> {
  const handle = caller.temporal.workflow.getHandle(workflowId);
  return (await unlessClosed(call(caller, () => handle.signal(name, ...args)))) !== undefined;
}

/** Does nothing to one that is not running. */
export async function cancel(caller: Caller, workflowId: string): Promise<void> {
  await unlessClosed(call(caller, () => caller.temporal.workflow.getHandle(workflowId).cancel()));
}

/** Tells a workflow that its record has changed. If that fails, it finds out before it acts, or from the reconciler. */
export async function refresh(caller: Caller, workflowId: string): Promise<void> {
  const handle = caller.temporal.workflow.getHandle(workflowId);
  await call(caller, () => handle.signal(refreshSignal.name), REFRESH_DEADLINE_MS).catch(() => {});
}

const attributesRefusedAt = new WeakMap<Client, number>();

const isAboutAttributes = (error: unknown): boolean =>
  error instanceof Error && (/search attribute/i.test(error.message) || isAboutAttributes(error.cause));

/** Makes a request that starts a workflow: with search attributes, or without on a cluster that lacks them. */
function starting<T>(
  caller: Caller,
  start: Start,
  request: (options: WorkflowOptions & { args: unknown[] }) => Promise<T>,
): Promise<T> {
  const { type, ...given } = start;
  const options = { ...WORKFLOW_DEFAULTS, ...given, taskQueue: TASK_QUEUE };
  return call(caller, async () => {
    if (performance.now() > (attributesRefusedAt.get(caller.temporal) ?? -Infinity) + ATTRIBUTES_RETRY_MS) {
      try {
        return await request({ ...options, typedSearchAttributes: searchAttributesOf(start) });
      } catch (error) {
        if (!isAboutAttributes(error)) throw error;
        attributesRefusedAt.set(caller.temporal, performance.now());
      }
    }
    return request(options);
  });
}

export function hasSearchAttributes(caller: Caller): Promise<boolean> {
  const query = Object.values(SEARCH_ATTRIBUTE)
    .map((name) => `${name} = '-'`)
    .join(' AND ');
  return call(caller, () => caller.temporal.workflow.count(query)).then(
    () => true,
    () => false,
  );
}

export async function signalWithStart<Args extends unknown[]>(
  caller: Caller,
  start: Start,
  { name }: SignalDefinition<Args>,
  ...signalArgs: Args
): Promise<void> {
  await starting(caller, start, (options) =>
    caller.temporal.workflow.signalWithStart<Workflow, unknown[]>(start.type, { ...options, signal: name, signalArgs }),
  );
}

/** `once` refuses the id of a workflow that has run to its end, which makes a repeated request harmless. */
export function updateWithStart<Result, Args extends unknown[]>(
  caller: Caller,
  { once, ...start }: Start & { once?: boolean },
  { name }: UpdateDefinition<Result, Args>,
  ...args: Args
): Promise<Result> {
  return starting(caller, start, (options) => {
    const startWorkflowOperation = new WithStartWorkflowOperation<Workflow>(start.type, {
      ...options,
      workflowIdConflictPolicy: 'USE_EXISTING',
      workflowIdReusePolicy: once ? 'ALLOW_DUPLICATE_FAILED_ONLY' : 'ALLOW_DUPLICATE',
    });
    // The update's promise already tells of a failed start.
    startWorkflowOperation.workflowHandle().catch(() => {});
    const update = { args: args as unknown as [unknown], startWorkflowOperation };
    return caller.temporal.workflow.executeUpdateWithStart<Workflow, Result, [unknown]>(name, update);
  });
}

async function tryStart(
  caller: Caller,
  start: Start,
  workflowIdReusePolicy: 'ALLOW_DUPLICATE' | 'REJECT_DUPLICATE',
): Promise<boolean> {
  try {
    await starting(caller, start, (options) =>
      caller.temporal.workflow.start<Workflow>(start.type, { ...options, workflowIdReusePolicy }),
    );
    return true;
  } catch (error) {
    if ((error as Error).name === 'WorkflowExecutionAlreadyStartedError') return false;
    throw error;
  }
}

/** Starts a workflow whose id may be used only once; "already started" is success. */
export async function startOnce(caller: Caller, start: Start): Promise<void> {
  await tryStart(caller, start, 'REJECT_DUPLICATE');
}

/** Starts a workflow, and waits for its end. Whatever it failed with is passed on as it was said. */
export async function execute(caller: Caller, start: Start, deadlineMs: number): Promise<void> {
  const handle = await starting(caller, start, (options) =>
    caller.temporal.workflow.start<Workflow>(start.type, options),
  );
  await call(caller, () => handle.result(), deadlineMs).catch((error: unknown) => {
    let cause = error;
    while (cause instanceof Error && !(cause instanceof ApplicationFailure) && cause.cause) cause = cause.cause;
    throw cause instanceof BelfryError ? cause : new BelfryError('unavailable', messageOf(cause));
  });
}

/** False if it was running. */
export function startUnlessRunning(caller: Caller, start: Start): Promise<boolean> {
  return tryStart(caller, start, 'ALLOW_DUPLICATE');
}

/** The latest execution with this id. Undefined if Temporal knows of none. */
export async function describe(caller: Caller, workflowId: string): Promise<WorkflowExecutionDescription | undefined> {
  return (await unlessClosed(call(caller, () => caller.temporal.workflow.getHandle(workflowId).describe())))?.result;
}
