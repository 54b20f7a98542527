import { createPrivateKey } from 'node:crypto';
import { Refusal } from '#base/errors.ts';
import type { Log } from '#base/log.ts';
import { ONE } from '#base/money/index.ts';
import type { Market } from '#markets/market.ts';
import type { Diagnosis } from '../../venue/connection.ts';
import { KalshiClient } from '../api/client.ts';
import { hostsOf, isProduction } from '../api/hosts.ts';
import type { KalshiKey } from '../api/key.ts';
import { defaultPace } from '../api/pace.ts';
import type { KalshiOptions } from '../connection.ts';
import { checkMakerFee, checkScalarSettlement } from './demo-history.ts';
import { DemoTrader } from './demo-trader.ts';
import { AGAIN, DemoTrades } from './demo-trades.ts';
import { diagnosisOf, failed, ok, warning, type Finding } from './findings.ts';

const SPORTS_SHARD = 3;

type Check = (name: string, run: () => Finding | Promise<Finding>) => Promise<void>;

async function findTwoSided(trader: DemoTrader, markets: readonly Market[]): Promise<Market | undefined> {
  for (const market of markets) {
    const { bids, asks } = await trader.book(market);
    if ([bids, asks].every((levels) => (levels[0]?.[1] ?? 0) >= ONE)) return market;
  }
  return undefined;
}

async function checkTrading(trader: DemoTrader, check: Check): Promise<void> {
  let candidates: Market[] = [];
  let market: Market | undefined;
  await check('market', async () => {
    market = await findTwoSided(trader, (candidates = await trader.candidates()));
    if (market) return ok(`The checks trade one contract of ${market.id}.`);
    const detail = 'No busy market on a funded shard has both a bid and an ask, so no order was tried.';
    return warning(detail, 'Put $2 or more on each shard, and run the checks again.');
  });
  if (!market) return;

  await trader.listen(market);
  const trades = new DemoTrades(trader, market);
  const afterPurchase = (name: string, run: () => Promise<Finding>): Promise<void> =>
    check(name, () => (trades.hasBought ? run() : warning('It needs the purchase of NO to fill.', AGAIN)));
  await check('use_yes_price', () => trades.yesPrices());
  await check('resting balance', () => trades.restingBalance());
  await check('buy NO', () => trades.buyNo());
  await afterPurchase('average price of an ask', () => trades.averagePrice());
  await afterPurchase('private frames', () => trades.privateFrames());
  await afterPurchase('fill ids', () => trades.fillIds());
  await afterPurchase('reused order id', () => trades.reusedId());
  await afterPurchase('fractional close', () => trades.closeFraction());
  await check('sell NO', () => trades.sellNo());
  await check('cancel on shard 3', async () => {
    const sports = await findTwoSided(
      trader,
      candidates.filter(({ shard }) => shard === SPORTS_SHARD),
    );
    if (sports) return trades.cancelOn(sports);
    return warning('Shard 3 has no cash, or no busy market.', 'Put $2 on it, and run the checks again.');
  });
}

/** Tries, with play money, each thing that Vigil assumes of Kalshi and could not learn from its documents. */
export async function runDemoChecks(
  { endpoint, key, pace }: KalshiOptions & { readonly key: KalshiKey },
  log: Log,
): Promise<Diagnosis[]> {
  const hosts = hostsOf(endpoint);
  if (isProduction(hosts)) {
    throw new Refusal('forbidden', "These checks trade, so they never run on production. Use Kalshi's demo.");
  }
  const closing = new AbortController();
  const client = new KalshiClient(hosts, key, { ...defaultPace, ...pace }, closing.signal);
  const trader = new DemoTrader(client, key.subaccount, log);
  const found: Diagnosis[] = [];
  const check: Check = async (name, run) => {
    const remedy = 'Run the checks again. If this stays, do not trade real money on Kalshi, and report it.';
    found.push(await diagnosisOf(name, run, (message) => failed(message, remedy)));
    log.info(found.at(-1), 'Kalshi demo check');
  };
  try {
    const isRsa = createPrivateKey(key.privateKey).asymmetricKeyType === 'rsa';
    const [type, other] = isRsa ? ['RSA', 'Ed25519'] : ['Ed25519', 'RSA'];
    await check(`${type} key`, () =>
      trader.portfolio.balance().then(() => ok('Kalshi accepts its signature.')),
    );
    if (found[0]?.status === 'failed') return found;
    await check(`${other} key`, () =>
      warning(
        'This cannot be checked in one run, which has one key.',
        `Run the checks with an ${other} key.`,
      ),
    );
    await checkTrading(trader, check);
    await check('maker fee', () => checkMakerFee(trader));
    await check('scalar settlement', () => checkScalarSettlement(trader));
    return found;
  } finally {
    closing.abort();
    await trader.stop();
  }
}
