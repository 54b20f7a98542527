import { Refusal } from '#base/errors.ts';
import { describeCash } from '#base/money/index.ts';
import type { Diagnosis } from '../venue/connection.ts';
import type { PolymarketAccount } from './account.ts';
import type { Balance } from './balances.ts';
import { exchanges, NEG_RISK_ADAPTER, type Exchange } from './contracts.ts';
import { readGammaRow, type Tokens } from './gamma-row.ts';
import { walletTypes, type PolymarketKey } from './key.ts';
import type { Link } from './link.ts';
import type { PublicApi } from './rest.ts';
import { readClockOffsetMs, readRegionProblem, readVersionProblem } from './service.ts';
import { readClosedOnly } from './standing.ts';

type Finding = Omit<Diagnosis, 'check'>;
type Trouble = Exclude<Diagnosis['status'], 'ok'>;

const spenders = {
  exchange: exchanges.standard.address,
  'neg-risk exchange': exchanges.negRisk.address,
  'neg-risk adapter': NEG_RISK_ADAPTER,
  'Protocol V2 exchange': exchanges.protocolV2.address,
};
type Spender = keyof typeof spenders;

const ok = (detail: string): Finding => ({ status: 'ok', detail });

async function attempt(
  link: Link,
  check: string,
  status: Trouble,
  find: () => Promise<Finding>,
): Promise<Diagnosis> {
  try {
    return { check, ...(await find()) };
  } catch (error) {
    const remedy =
      error instanceof Refusal && error.code === 'forbidden'
        ? "Check that the private key is the account's own, and that Polymarket serves your region."
        : 'Check the endpoint and the network, then try again.';
    return { check, status, detail: link.describe(error), remedy };
  }
}

/** Without a key nothing trades, so a limit on trading is only a warning. */
export function diagnosePublic(link: Link, api: PublicApi, hasKey: boolean): Promise<Diagnosis[]> {
  const { hosts } = link;
  const status = hasKey ? 'failed' : 'warning';
  return Promise.all([
    attempt(link, 'clock', 'failed', async () => {
      const offsetMs = await readClockOffsetMs(api, hosts);
      if (offsetMs === 0) return ok("This machine's clock agrees with Polymarket's.");
      const gap = `${Math.round(Math.abs(offsetMs) / 1_000)} s ${offsetMs > 0 ? 'behind' : 'ahead of'}`;
      const detail = `This machine's clock is ${gap} Polymarket's. Requests are corrected for it.`;
      return { status: 'warning', detail, remedy: 'Turn on network time (NTP).' };
    }),
    attempt(link, 'version', status, async () => {
      const detail = await readVersionProblem(api, hosts);
      return detail ? { status, detail, remedy: 'Update Vigil.' } : ok('The order service is version 2.');
    }),
    attempt(link, 'region', status, async () => {
      const detail = await readRegionProblem(api, hosts);
      const remedy = 'Set Polymarket to prices only. Its terms forbid getting around the block.';
      return detail ? { status, detail, remedy } : ok('Polymarket allows trading from this region.');
    }),
    attempt(link, 'markets', 'failed', async () => {
      await api.gammaPages('markets', {}).next();
      return ok('Markets can be listed.');
    }),
  ]);
}

async function checkBalance(
  { balances }: PolymarketAccount,
  key: PolymarketKey,
  cash: Balance,
): Promise<Finding> {
  const detail = `The ${key.walletType} wallet ${key.funder} holds ${describeCash(cash.amount)}.`;
  if (cash.amount > 0) return ok(detail);
  // A wrong wallet type shows no error, only an empty wallet.
  for (const [signatureType, type] of walletTypes.entries()) {
    const other = await balances.readCash(signatureType).catch(() => undefined);
    if (!other?.amount) continue;
    const found = `${detail} This key's ${type} wallet holds ${describeCash(other.amount)}.`;
    return { status: 'failed', detail: found, remedy: `Save the key again with the wallet type ${type}.` };
  }
  return {
    status: 'warning',
    detail,
    remedy: "Deposit on polymarket.com, and compare the address with your profile's.",
  };
}

function checkAllowance(asset: string, balance: Balance, spender: Spender, status: Trouble): Diagnosis {
  const check = `allowance: ${asset} to the ${spender}`;
  const allowed = balance.allowances.get(spenders[spender].toLowerCase()) ?? 0n;
  if (allowed > 0n && allowed >= BigInt(balance.amount)) return { check, ...ok('Approved.') };
  return {
    check,
    status,
    detail: `${allowed > 0n ? 'Approved for less than the balance' : 'Not approved'}, so orders that need it are refused.`,
    remedy: `Approve ${spenders[spender]} to spend your ${asset}, on polymarket.com or from the wallet.`,
  };
}

/** An approval covers every token of its kind, but can be read only through one of them. */
async function sampleTokens(api: PublicApi): Promise<Map<Exchange, Tokens>> {
  const samples = new Map<Exchange, Tokens>();
  for (const version of ['v1', 'v2']) {
    for await (const page of api.gammaPages('markets', { version })) {
      const rows = await Promise.allSettled(page.map((value) => Promise.try(() => readGammaRow(value))));
      for (const row of rows)
        if (row.status === 'fulfilled') samples.set(row.value.tokens.exchange, row.value.tokens);
      break;
    }
  }
  return samples;
}

async function checkShareAllowances(api: PublicApi, { balances }: PolymarketAccount): Promise<Diagnosis[]> {
  const samples = await sampleTokens(api);
  const kinds: [asset: string, Tokens | undefined, Spender[]][] = [
    [
      'shares',
      samples.get('negRisk') ?? samples.get('standard'),
      ['exchange', 'neg-risk exchange', 'neg-risk adapter'],
    ],
    ['Protocol V2 shares', samples.get('protocolV2'), ['Protocol V2 exchange']],
  ];
  const checks: Diagnosis[] = [];
  for (const [asset, tokens, needed] of kinds) {
    const balance = tokens && (await balances.readShares(tokens));
    if (balance) checks.push(...needed.map((spender) => checkAllowance(asset, balance, spender, 'warning')));
  }
  return checks;
}

export async function diagnoseAccount(
  link: Link,
  api: PublicApi,
  account: PolymarketAccount,
  key: PolymarketKey,
): Promise<Diagnosis[]> {
  const keyCheck = await attempt(link, 'key', 'failed', async () => {
    if (!(await readClosedOnly(account.clob))) return ok('Polymarket accepts the key.');
    const detail = 'Polymarket lets this account only close positions.';
    return { status: 'warning', detail, remedy: "Ask Polymarket's support why." };
  });
  if (keyCheck.status === 'failed') return [keyCheck];

  const allowances: Diagnosis[] = [];
  const balanceCheck = await attempt(link, 'balance', 'failed', async () => {
    const cash = await account.balances.readCash();
    // One missing approval closes only one kind of market.
    const status = cash.allowances.values().some((allowed) => allowed > 0n) ? 'warning' : 'failed';
    allowances.push(
      ...(Object.keys(spenders) as Spender[]).map((one) => checkAllowance('pUSD', cash, one, status)),
    );
    return checkBalance(account, key, cash);
  });
  const reading = await attempt(link, 'allowance: shares', 'warning', async () => {
    allowances.push(...(await checkShareAllowances(api, account)));
    return ok('Read.');
  });
  return [keyCheck, balanceCheck, ...allowances, ...(reading.status === 'ok' ? [] : [reading])];
}
