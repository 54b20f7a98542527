import { z } from 'zod';
import { sha256Hex } from '#base/crypto/hash.ts';
import { Refusal } from '#base/errors.ts';
import type { Change } from './change.ts';

/** A parsed input has its schema's key order and exact values, so equal requests hash alike however they are spelt. */
export const hashOfInput = (input: object): string => sha256Hex(JSON.stringify(input));

export function clientIdReused(clientId: string): Refusal {
  return new Refusal(
    'conflict',
    `clientId: ${JSON.stringify(clientId)} was already used for a different request.`,
  );
}

/** Does `work` for the first request with this `clientId`, and gives later ones the same reply. */
export async function onlyOnce<Output extends z.ZodType>(
  { db, companyId }: Change,
  action: { name: string; output: Output },
  input: { clientId: string },
  work: () => Promise<z.output<Output>>,
): Promise<z.output<Output>> {
  const key = { chainId: companyId, action: action.name, clientId: input.clientId };
  const inputHash = hashOfInput(input);
  // A twin request waits here, on the primary key, until the first has committed or rolled back.
  const claim = await db
    .insertInto('idempotentReplies')
    .values({ ...key, inputHash })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();

  if (claim.numInsertedOrUpdatedRows === 0n) {
    const first = await db
      .selectFrom('idempotentReplies')
      .selectAll()
      .where((row) => row.and(key))
      .executeTakeFirstOrThrow();
    if (first.inputHash !== inputHash) throw clientIdReused(input.clientId);
    return action.output.parse(first.reply);
  }

  const result = await work();
  const reply = JSON.stringify(z.encode(action.output, result));
  await db
    .updateTable('idempotentReplies')
    .set({ reply })
    .where((row) => row.and(key))
    .execute();
  return result;
}
