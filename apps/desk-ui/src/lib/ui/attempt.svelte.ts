import { failureOf } from '../api/failure.ts';

/** The state of something that a person has asked for. Asking again while it is under way does nothing. */
export class Attempt {
  isBusy = $state(false);
  problem = $state<string>();

  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.isBusy) return;
    [this.isBusy, this.problem] = [true, undefined];
    try {
      await work();
    } catch (error) {
      this.problem = failureOf(error).message;
    } finally {
      this.isBusy = false;
    }
  }
}
