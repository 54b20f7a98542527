import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1]!;

export async function until<Found>(
  probe: () => Promise<Found> | Found,
  stepMs: number,
): Promise<Exclude<NonNullable<Found>, false>> {
  for (const end = Date.now() + 180_000; Date.now() < end; await sleep(stepMs)) {
    const found = await probe();
    if (found) return found as Exclude<NonNullable<Found>, false>;
  }
  throw new Error(`No answer in 180 s from ${String(probe)}`);
}

export async function timeMs(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** Each caller waits for its answer before it calls again. */
export async function perSecond(
  total: number,
  callers: number,
  call: (index: number) => Promise<unknown>,
): Promise<number> {
  let next = 0;
  const loop = async (): Promise<void> => {
    while (next < total) await call(next++);
  };
  return (total * 1_000) / (await timeMs(() => Promise.all(Array.from({ length: callers }, loop))));
}

export function readIfThere(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

const treeOf = (pid: number): number[] => [
  pid,
  ...readIfThere(`/proc/${pid}/task/${pid}/children`).split(' ').filter(Boolean).map(Number).flatMap(treeOf),
];

/** Proportional set size, which counts a shared page once. */
export const ownMiB = (pid: number): number =>
  Number(/^Pss:\s+(\d+)/m.exec(readIfThere(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0) / 1_024;
export const treeMiB = (pid: number): number => treeOf(pid).reduce((sum, each) => sum + ownMiB(each), 0);

export function treeCpuMs(pid: number): number {
  const ticksOf = (each: number): string[] =>
    readIfThere(`/proc/${each}/stat`).split(') ')[1]?.split(' ').slice(11, 15) ?? [];
  return treeOf(pid)
    .flatMap(ticksOf)
    .reduce((sum, ticks) => sum + Number(ticks) * 10, 0);
}

export function report(figure: string, ours: number, other?: [name: string, value: number]): void {
  const show = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });
  const beside = other ? `; ${other[0]} ${show(other[1])}; ratio ${show(ours / other[1])}` : '';
  console.log(`${figure}: ${show(ours)}${beside}`);
}
