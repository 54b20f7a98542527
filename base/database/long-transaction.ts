import pg from 'pg';
import { messageOf, Refusal } from '../errors.ts';

/** A connection without the pool's timeouts, for work that may wait or last and that holds no chain's lock. */
export async function connectApart(url: string): Promise<pg.Client> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000, keepAlive: true });
  // The query in flight reports it.
  client.on('error', () => undefined);
  await client.connect().catch((error: unknown) => {
    throw new Refusal('unavailable', `Cannot connect to Postgres: ${messageOf(error)}`, { cause: error });
  });
  return client;
}

export async function inLongTransaction<Result>(
  url: string,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const client = await connectApart(url);
  try {
    // So that a frozen process does not keep others from starting for good.
    await client.query("begin; set local idle_in_transaction_session_timeout = '10min'");
    const result = await work(client);
    await client.query('commit');
    return result;
  } finally {
    await client.end();
  }
}
