import { createContext, Script } from 'node:vm';

export const TIMED_OUT = Symbol('timed out');

const context = createContext();
const script = new Script('work()');

/** Stops synchronous work that runs too long, even an endless loop. Each call starts a thread, so make few. */
export function withinTime<Result>(msMax: number, work: () => Result): Result | typeof TIMED_OUT {
  context.work = work;
  try {
    return script.runInContext(context, { timeout: msMax, displayErrors: false }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT')
      return TIMED_OUT;
    throw error;
  }
}
