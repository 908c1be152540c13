import { CancellationScope } from '@temporalio/workflow';

/** Work in a scope of its own, so that the workflow can serve requests beside it, and one of them can cancel it. */
export class Underway<Result> {
  private readonly scope = new CancellationScope();
  readonly result: Promise<Result>;
  isOver = false;

  constructor(work: () => Promise<Result>) {
    const end = (): void => {
      this.isOver = true;
    };
    this.result = this.scope.run(work);
    this.result.then(end, end);
  }

  cancel(): void {
    this.scope.cancel();
  }
}
