import type { components } from './schema.d.ts';

/** Longer than the server waits for a connection to its database. */
const HEALTH_WAIT_MS = 15_000;
/** A server that is starting refuses with the same code, so only the words tell. */
const OUTAGE_WORDS = 'The database is not answering';

let isDown = $state(false);
let isChecking = false;

/** False while the server itself is silent, since nothing is then known of its database. */
export function isDatabaseDown(): boolean {
  return isDown;
}

async function healthShowsOutage(): Promise<boolean> {
  const response = await fetch('/api/health', { signal: AbortSignal.timeout(HEALTH_WAIT_MS) });
  const { error } = (await response.json()) as Partial<components['schemas']['Error']>;
  // The check does nothing but query the database, so any fault in it is the database's.
  return error !== undefined && (response.status === 500 || error.message.startsWith(OUTAGE_WORDS));
}

/** One failed request proves no outage: it may only have waited too long for a lock, while orders still go out. */
async function checkHealth(): Promise<void> {
  if (isChecking) return;
  isChecking = true;
  isDown = await healthShowsOutage().catch(() => false);
  isChecking = false;
}

/** `fetch`, which on a failure finds out whether the database is the cause. */
export async function fetchNotingOutage(request: Request | string, signal: AbortSignal): Promise<Response> {
  const response = await fetch(request, { signal }).catch((error: unknown): never => {
    void checkHealth();
    throw error;
  });
  if (response.status >= 500) void checkHealth();
  else if (response.ok) isDown = false;
  return response;
}
