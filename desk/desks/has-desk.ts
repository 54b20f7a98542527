import { Refusal } from '#base/errors.ts';
import type { BuiltinRun } from '#core/agents/roles.ts';
import { getDesk } from './actions.ts';

export async function hasDesk(run: BuiltinRun): Promise<boolean> {
  try {
    await run.call(getDesk, {});
    return true;
  } catch (error) {
    if (error instanceof Refusal && error.code === 'not_found') return false;
    throw error;
  }
}
