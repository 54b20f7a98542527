import { constants, createPrivateKey, randomBytes, sign } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Wallet } from 'ethers';
import { connectApart } from '#base/database/long-transaction.ts';
import { startKalshiSimulator } from '#connectors/simulators/kalshi/index.ts';
import { startPolymarketSimulator } from '#connectors/simulators/polymarket/index.ts';
import type { SimulatorControl } from '#connectors/simulators/common/control.ts';
import { looseLimits } from '../chaos/open-desk.ts';
import { BuiltVigil } from './built-vigil.ts';
import { mustBeAccepted, proposalOf, type Verdict } from './desks.ts';
import { median, report, timeMs, until } from './measures.ts';

const ORDERS = 120;
const WARM_UP = 20;
const PAUSE_MS = 50;

interface Target {
  readonly venue: string;
  readonly scheme: string;
  readonly url: string;
  readonly control: SimulatorControl;
  readonly key: object;
  readonly signOnce: () => unknown;
}

async function kalshi(stack: AsyncDisposableStack): Promise<Target> {
  const { url, control, keyId, privateKey } = stack.adopt(
    await startKalshiSimulator({ moving: false }),
    (open) => open.close(),
  );
  control.setTier('prestige');
  for (const shard of [0, 3]) control.fund('200000', { shard });
  const key = { key: createPrivateKey(privateKey), padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 };
  return {
    venue: 'kalshi',
    scheme: 'RSA',
    url,
    control,
    key: { keyId, privateKey },
    signOnce: () => sign('sha256', randomBytes(60), key),
  };
}

async function polymarket(stack: AsyncDisposableStack): Promise<Target> {
  const { url, control } = stack.adopt(await startPolymarketSimulator({ moving: false }), (open) =>
    open.close(),
  );
  const wallet = new Wallet(`0x${randomBytes(32).toString('hex')}`);
  control.openWallet(wallet.address, 'eoa', '200000');
  const fields = Array.from({ length: 12 }, (_, index) => ({ name: `field${index}`, type: 'uint256' }));
  const order = Object.fromEntries(fields.map(({ name }) => [name, 1]));
  const signOnce = (): unknown =>
    wallet.signTypedData({ name: 'Bench', version: '1', chainId: 137 }, { Order: fields }, order);
  return {
    venue: 'polymarket',
    scheme: 'EIP-712',
    url,
    control,
    key: { privateKey: wallet.privateKey, walletType: 'eoa' },
    signOnce,
  };
}

async function goLive(vigil: BuiltVigil, { venue, url, key }: Target, market: string): Promise<string> {
  const venues = {
    kalshi: { use: 'off' },
    polymarket: { use: 'off' },
    [venue]: { endpoint: url, simulated: true, watchlist: [market] },
  };
  const paper = await vigil.import({ desk: { mode: 'paper', bankroll: '1000', venues } });
  await vigil.call('PUT', `${paper}/venues/${venue}/key`, key);
  const { companyId } = await vigil.call<{ companyId: string }>('POST', `${paper}/desk/go-live`, {
    confirm: 'go live',
    existingPositions: 'adopt',
  });
  await vigil.call('PATCH', `${paper}/venues/${venue}`, { use: 'off' });
  const company = `/companies/${companyId}`;
  await vigil.call('PATCH', `${company}/desk/limits`, looseLimits);
  await until(
    async () =>
      (await vigil.post<Verdict>(`${company}/proposals`, proposalOf(market, 9))).status === 'accepted',
    500,
  );
  return company;
}

/** The floor is taken between the orders, at the same pace and on the same Postgres. */
async function measure(vigil: BuiltVigil, target: Target): Promise<void> {
  const market = target.control.markets().find(({ status }) => status === 'open')!.marketId;
  target.control.setBook(market, {
    bids: [{ price: '0.48', size: '1000000' }],
    asks: [{ price: '0.50', size: '1000000' }],
  });
  const company = await goLive(vigil, target, market);
  await using stack = new AsyncDisposableStack();
  const client = stack.adopt(await connectApart(vigil.databaseUrl), (open) => open.end());
  await client.query('create table if not exists bench_commits (at timestamptz)');

  let arrival = Promise.withResolvers<number>();
  const onRequest = (message: unknown): void => {
    const { method, url } = (message as { request: IncomingMessage }).request;
    if (method === 'POST' && /\/orders?$/.test(url!)) arrival.resolve(performance.now());
  };
  subscribe('http.server.request.start', onRequest);
  stack.defer(() => void unsubscribe('http.server.request.start', onRequest));

  const [ours, floors]: [number[], number[]] = [[], []];
  for (let index = 0; index < ORDERS; index++) {
    await sleep(PAUSE_MS);
    floors.push(
      await timeMs(() => client.query('insert into bench_commits values (now())').then(target.signOnce)),
    );
    await sleep(PAUSE_MS);
    arrival = Promise.withResolvers();
    const sentAt = performance.now();
    mustBeAccepted(await vigil.post(`${company}/proposals`, proposalOf(market, 10 + index)));
    ours.push((await arrival.promise) - sentAt);
    await sleep(PAUSE_MS);
  }
  report(`Proposal to ${target.scheme} order, ms`, median(ours.slice(WARM_UP)), [
    'a commit and a signature',
    median(floors.slice(WARM_UP)),
  ]);
}

export async function benchOrderLatency(): Promise<void> {
  for (const open of [kalshi, polymarket]) {
    await using stack = new AsyncDisposableStack();
    const target = await open(stack);
    const vigil = stack.use(new BuiltVigil());
    await vigil.start();
    await measure(vigil, target);
  }
}
