import { hash } from 'node:crypto';
import { z } from 'zod';
import { newToken, sha256Hex } from '#base/crypto/hash.ts';
import type { Db } from '#base/database/database.ts';
import { systemActor, type PersonActor } from '../actions/actor.ts';
import { makeChange } from '../actions/change.ts';
import { INSTANCE_CHAIN } from '../audit/chain.ts';
import type { Core } from '../core.ts';
import type { CompanyRow } from '../schema/tables.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    grants: CompanyRow & {
      personId: string;
      clientHash: string;
      clientName: string;
      redirectUri: string;
      codeChallenge: string;
      secretHash: string;
      secretUntil: Date;
      usedSecretHash: string | null;
      accessHash: string | null;
      accessUntil: Date | null;
    };
  }
}

export const GRANT_TOKEN_PREFIX = 'vigil_mcp_';
const ACCESS_LIFE_SECONDS = 3_600;
const REFRESH_LIFE_MS = 30 * 86_400_000;

export const tokenRequestSchema = z.discriminatedUnion('grant_type', [
  z.object({
    grant_type: z.literal('authorization_code'),
    client_id: z.string(),
    code: z.string(),
    code_verifier: z.string(),
    redirect_uri: z.string().optional(),
  }),
  z.object({ grant_type: z.literal('refresh_token'), client_id: z.string(), refresh_token: z.string() }),
]);

interface Tokens {
  readonly access_token: string;
  readonly token_type: 'Bearer';
  readonly expires_in: number;
  readonly refresh_token: string;
}

/** Each code and refresh token works once. One that comes a second time has been copied, so its grant ends. */
export function issueTokens(
  core: Core,
  request: z.output<typeof tokenRequestSchema>,
): Promise<Tokens | undefined> {
  const isFirst = request.grant_type === 'authorization_code';
  const secret = isFirst ? request.code : request.refresh_token;
  // Every refresh token begins with the grant's code, so one of any age leads to its grant.
  const code = secret.split('.')[0]!;
  const [secretHash, codeHash] = [sha256Hex(secret), sha256Hex(code)];
  return makeChange(core, INSTANCE_CHAIN, systemActor('Sign-in'), async (change) => {
    const { db } = change;
    const grant = await db
      .selectFrom('grants')
      .selectAll()
      .where((row) => row('secretHash', '=', secretHash).or('usedSecretHash', '=', codeHash))
      .where('clientHash', '=', sha256Hex(request.client_id))
      .where('secretUntil', '>', new Date())
      .forUpdate()
      .executeTakeFirst();
    if (!grant) return undefined;
    const subject = `grant:${grant.id}`;
    if (grant.secretHash !== secretHash) {
      await db.deleteFrom('grants').where('id', '=', grant.id).execute();
      change.record('grants.revoke', { subject, data: { reason: 'A token was used twice.' } });
      return undefined;
    }
    const isProved = isFirst
      ? hash('sha256', request.code_verifier, 'base64url') === grant.codeChallenge &&
        (request.redirect_uri ?? grant.redirectUri) === grant.redirectUri
      : grant.accessHash !== null;
    if (!isProved) return undefined;

    const [access, refresh] = [newToken(GRANT_TOKEN_PREFIX), newToken(`${code}.`)];
    await db
      .updateTable('grants')
      .set({
        usedSecretHash: codeHash,
        secretHash: sha256Hex(refresh),
        secretUntil: new Date(Date.now() + REFRESH_LIFE_MS),
        accessHash: sha256Hex(access),
        accessUntil: new Date(Date.now() + ACCESS_LIFE_SECONDS * 1_000),
      })
      .where('id', '=', grant.id)
      .execute();
    change.record('grants.issueToken', { subject });
    return {
      access_token: access,
      token_type: 'Bearer',
      expires_in: ACCESS_LIFE_SECONDS,
      refresh_token: refresh,
    };
  });
}

/** Only the MCP route of the grant's own company asks this, so the token opens nothing else. */
export async function assistantWithToken(
  db: Db,
  token: string,
  companyId: string,
): Promise<PersonActor | undefined> {
  const found = await db
    .selectFrom('grants')
    .innerJoin('people', 'people.id', 'personId')
    .select(['people.id', 'name', 'companyId'])
    .where('accessHash', '=', sha256Hex(token))
    .where('accessUntil', '>', new Date())
    .executeTakeFirst();
  if (found?.companyId !== companyId) return undefined;
  return {
    kind: 'person',
    id: found.id,
    name: found.name,
    operator: false,
    assistant: true,
    ticketsOnly: true,
  };
}
