const FIRST_PAUSE_MS = 250;
const PAUSE_MS_MAX = 30_000;

/** How long to wait after this many failures in a row. It varies, so that many clients do not return together. */
export function backoffMs(failures: number): number {
  return Math.min(PAUSE_MS_MAX, FIRST_PAUSE_MS * 2 ** (failures - 1)) * (0.75 + Math.random() / 2);
}
