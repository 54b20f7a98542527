/** A request that was refused or got no answer. Its message is written for the user. */
export class Failure extends Error {
  /** Undefined when no answer came. */
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.name = 'Failure';
    this.status = status;
  }

  get mayPass(): boolean {
    return this.status === undefined || this.status >= 500;
  }
}

export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  // Not the server's doing, so it belongs in the console too.
  reportError(error);
  return new Failure('This page has a fault. Reloading it may help.', 400);
}
