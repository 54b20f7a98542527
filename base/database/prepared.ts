import type pg from 'pg';

const STATEMENTS_MAX = 400;
/** Past this it is an insert of many rows, whose text changes with their number. */
const PARAMETERS_MAX = 60;
/** A plan made for a table that was small must not outlive that by much. */
const PLAN_LIFE_MS = 10_000;

const names = new Map<string, string>();
const seenOnce = new Set<string>();

function nameOf(text: string): string | undefined {
  if (names.has(text) || names.size >= STATEMENTS_MAX) return names.get(text);
  if (seenOnce.delete(text)) names.set(text, `vigil_${names.size}`);
  else if (seenOnce.add(text).size > STATEMENTS_MAX) seenOnce.clear();
  return names.get(text);
}

/** Has Postgres parse and plan a repeated statement once. For most of ours, that costs more than running it. */
export function prepareRepeats(client: pg.ClientBase): void {
  const query = client.query.bind(client) as (...args: unknown[]) => Promise<unknown>;
  let plannedAtMs = performance.now();

  function queryPrepared(text: unknown, values: unknown, callback: unknown): unknown {
    const mayPrepare =
      typeof text === 'string' &&
      Array.isArray(values) &&
      values.length > 0 &&
      values.length <= PARAMETERS_MAX;
    const name = mayPrepare ? nameOf(text) : undefined;
    if (name === undefined) return query(text, values, callback);
    const run = (): Promise<unknown> => query({ name, text }, values, callback);
    if (callback !== undefined || performance.now() - plannedAtMs < PLAN_LIFE_MS) return run();
    plannedAtMs = performance.now();
    return query('discard plans').then(run);
  }
  client.query = queryPrepared as pg.ClientBase['query'];
}
