import { z } from 'zod';
import { requiredText } from '#core/actions/fields.ts';
import { invalidField } from '#core/actions/validate.ts';
import type { Secret } from '#core/secrets/secrets.ts';
import type { Venue } from '#markets/venues.ts';

export const keySchema = z.strictObject({
  privateKey: requiredText(20_000).describe(
    "Kalshi's PEM, RSA or Ed25519, or a Polymarket wallet's key in hex.",
  ),
  keyId: requiredText(200).optional().describe('Kalshi only.'),
  subaccount: z.int().min(0).max(63).optional().describe('Kalshi only. 0 when left out.'),
  walletType: z
    .enum(['eoa', 'proxy', 'safe', 'deposit'])
    .optional()
    .describe('Polymarket only. `deposit` when left out.'),
  funder: requiredText(100).optional().describe("Polymarket only: the address in the site's profile menu."),
  heartbeat: z
    .boolean()
    .optional()
    .describe('Polymarket only: the venue cancels all orders of this key if Vigil falls silent.'),
});

export type GivenKey = z.output<typeof keySchema>;

const fieldsOf = {
  kalshi: ['keyId', 'subaccount'],
  polymarket: ['walletType', 'funder', 'heartbeat'],
} as const;

/** Checks a key as it was pasted, and gives it in the form that is stored. No error quotes it. */
export async function readKey(venue: Venue, given: GivenKey): Promise<Secret> {
  const other = venue === 'kalshi' ? 'polymarket' : 'kalshi';
  const misplaced = fieldsOf[other].find((field) => given[field] !== undefined);
  if (misplaced) throw invalidField(misplaced, `is only for ${other}`);
  const { privateKey, keyId, subaccount = 0, walletType = 'deposit', funder, heartbeat = false } = given;

  if (venue === 'polymarket') {
    const { readPolymarketKey } = await import('#connectors/polymarket/index.ts');
    const value = await readPolymarketKey({ privateKey, walletType, funder, heartbeat });
    return { value, label: `${value.funder} (${walletType} wallet${heartbeat ? ', with heartbeat' : ''})` };
  }
  if (keyId === undefined) throw invalidField('keyId', 'is required');
  const value = (await import('#connectors/kalshi/index.ts')).readKalshiKey({
    keyId,
    privateKey,
    subaccount,
  });
  // Only its end: someone may paste a secret into the wrong field.
  return { value, label: `Key …${value.keyId.slice(-6)}, subaccount ${subaccount}` };
}
