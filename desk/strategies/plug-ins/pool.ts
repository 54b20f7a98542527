import { Refusal } from '#base/errors.ts';
import type { Context } from '#core/actions/action.ts';
import type { Core } from '#core/core.ts';
import { lackOfConfinement } from '#core/workspaces/unconfined.ts';
import type { Known } from '#strategies/pricing/input.ts';
import type { PricingResult } from '#strategies/pricing/run.ts';
import { liveVenueKey } from '../../venues/live-key.ts';
import type { Edition } from '../edition.ts';
import type { Manifest } from '../manifest.ts';
import { readSource } from '../roster.ts';
import type { PlugIn } from './plug-in.ts';

/** Starting a process costs far more than a price does, so each is kept between the Quant's runs. */
const IDLE_MS_MAX = 5 * 60_000;
const LOADING_MAX = 4;

interface Pool {
  readonly kept: Map<string, { readonly plugIn: PlugIn; readonly idle: NodeJS.Timeout }>;
  readonly loading: Set<PlugIn>;
}

/** Unlike other refusals with its code, it does not pass by itself. */
export class UnsafeMachine extends Refusal {}

const pools = new WeakMap<Core, Pool>();

function drop({ kept }: Pool, key: string): void {
  clearTimeout(kept.get(key)?.idle);
  kept.get(key)?.plugIn.close();
  kept.delete(key);
}

function poolOf(core: Core): Pool {
  if (core.closing.aborted) throw new Refusal('unavailable', 'Vigil is stopping.');
  const existing = pools.get(core);
  if (existing) return existing;
  const pool: Pool = { kept: new Map(), loading: new Set() };
  core.closing.addEventListener('abort', () => {
    for (const plugIn of pool.loading) plugIn.close();
    for (const key of pool.kept.keys()) drop(pool, key);
  });
  pools.set(core, pool);
  return pool;
}

/** Unconfined code could reach any company's key, so it is any company's key that forbids it. */
async function requireSafeMachine({ core, db }: Context): Promise<void> {
  const reason = await lackOfConfinement();
  if (reason === undefined) return;
  if (!(await liveVenueKey.isHeld(db))) return;
  const pool = poolOf(core);
  for (const key of pool.kept.keys()) drop(pool, key);
  throw new UnsafeMachine(
    'unavailable',
    `This machine holds a key to real money, and cannot confine a plug-in strategy because ${reason}.`,
  );
}

/** Runs a strategy file once, confined, to learn its name and parameters. */
export async function readManifest(context: Context, source: string): Promise<Manifest> {
  await requireSafeMachine(context);
  const plugIn = new (await import('./plug-in.ts')).PlugIn(context.core.dataDir, source);
  const { loading } = poolOf(context.core);
  if (loading.size >= LOADING_MAX)
    throw new Refusal('unavailable', `${LOADING_MAX} strategies are being added already. Try again shortly.`);
  loading.add(plugIn);
  try {
    return await plugIn.load();
  } finally {
    loading.delete(plugIn);
    plugIn.close();
  }
}

export async function priceWithPlugIn(
  context: Context,
  { name, version, params }: Pick<Edition, 'name' | 'version' | 'params'>,
  known: Known,
): Promise<PricingResult> {
  await requireSafeMachine(context);
  const key = `${context.companyId} ${name} ${version}`;
  const fresh = poolOf(context.core).kept.has(key)
    ? undefined
    : new (await import('./plug-in.ts')).PlugIn(
        context.core.dataDir,
        await readSource(context, name, version),
      );
  // Looked at again, since another call may have filled it, or Vigil begun to stop, in the meantime.
  const pool = poolOf(context.core);
  if (fresh && !pool.kept.has(key))
    pool.kept.set(key, { plugIn: fresh, idle: setTimeout(() => drop(pool, key), IDLE_MS_MAX).unref() });

  const { plugIn, idle } = pool.kept.get(key)!;
  idle.refresh();
  const result = await plugIn.price(name, known, params);
  if (result.kind === 'error') drop(pool, key);
  return result;
}
