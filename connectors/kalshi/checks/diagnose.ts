import { messageOf, Refusal } from '#base/errors.ts';
import { describeCash } from '#base/money/index.ts';
import { readList } from '../../frames/fields.ts';
import type { Diagnosis, Holdings } from '../../venue/connection.ts';
import { Portfolio } from '../account/portfolio.ts';
import { ATTESTATION_NOTICE_MS, readKeyList, readNetting, type KeyList } from '../account/standing.ts';
import { CALL_TOKENS, SIGNATURE_WINDOW_MS, type KalshiClient } from '../api/client.ts';
import { ignoring } from '../api/errors.ts';
import type { KalshiKey } from '../api/key.ts';
import { readTradingByShard } from '../markets/pauses.ts';
import { diagnosisOf, failed, ok, warning, type Finding } from './findings.ts';

const SKEW_NOTICE_MS = 5_000;
const SET_CLOCK = "Turn on this machine's time synchronisation (NTP).";
const NEW_KEY = 'Make a key with the scopes read and write::trade, and store it.';
const REGION = 'Kalshi decides where it may be used. Turn this venue off if it does not serve your location.';

const unchecked = (message: string): Finding =>
  warning(`It could not be checked. ${message}`, "Check it in your account's settings at Kalshi.");

function judgeClock(headers: Headers, hasKey: boolean): Finding {
  const venueMs = Date.parse(headers.get('date') ?? '') + 1_000 * Number(headers.get('age') ?? 0);
  if (Number.isNaN(venueMs)) return warning('Kalshi did not give its time.', SET_CLOCK);
  const skewMs = Math.abs(Date.now() - venueMs);
  if (skewMs < SKEW_NOTICE_MS) return ok("This machine's clock agrees with Kalshi's.");
  const detail = `This machine's clock is ${Math.round(skewMs / 1_000)} seconds from Kalshi's, which allows 30.`;
  return (hasKey && skewMs >= SIGNATURE_WINDOW_MS ? failed : warning)(detail, SET_CLOCK);
}

function judgeExchange(tradingByShard: ReadonlyMap<number, boolean>): Finding {
  const paused = [...tradingByShard].filter(([, trades]) => !trades).map(([shard]) => shard);
  if (paused.length === 0) return ok('Kalshi is trading.');
  const remedy = 'Wait: orders resume by themselves. Kalshi pauses on Thursdays, 03:00 to 05:00 in New York.';
  return warning(`Trading is paused on shard ${paused.join(', ')}.`, remedy);
}

function judgeKeyFailure(client: KalshiClient, message: string): Finding {
  if (client.clockFault) return failed(message, SET_CLOCK);
  const remedies = {
    INCORRECT_API_KEY_SIGNATURE: 'Store the private key that was made together with this key id.',
    NOT_FOUND: 'Check the key id. Demo and production have separate keys.',
    PERMISSION_DENIED: "Add this machine's address to the key's IP allowlist.",
    subaccount: 'Name the subaccount to which the key is locked.',
    insufficient_scope: NEW_KEY,
  };
  const known = Object.entries(remedies).find(([sign]) => message.includes(sign))?.[1];
  return failed(message, known ?? 'Check the key and the subaccount at Kalshi, and try again.');
}

function judgeScope({ keys }: KeyList, key: KalshiKey): Finding {
  const listed = keys.find(({ api_key_id }) => api_key_id === key.keyId);
  if (!listed) return unchecked('Kalshi does not list this key.');
  const scopes = readList('scopes', listed.scopes);
  if (!scopes.includes('read')) return failed('The key lacks the scope read.', NEW_KEY);
  if (!scopes.includes('write') && !scopes.includes('write::trade')) {
    return failed('The key lacks the scope write::trade, so it can follow prices but not trade.', NEW_KEY);
  }
  return ok('The key may read and trade.');
}

function judgeLocation({ attestedUntilMs }: KeyList): Finding {
  const remedy = 'Confirm your location at Kalshi. Sports, Elections and Entertainment markets need it.';
  if (attestedUntilMs === undefined) return warning('Your location has never been confirmed.', remedy);
  const time = new Date(attestedUntilMs).toISOString();
  if (attestedUntilMs > Date.now() + ATTESTATION_NOTICE_MS)
    return ok(`Your location is confirmed until ${time}.`);
  return warning(
    `The confirmation of your location ${attestedUntilMs > Date.now() ? 'ends' : 'ended'} at ${time}.`,
    remedy,
  );
}

function judgeBalance({ cash, positions }: Holdings): Finding {
  if (cash > 0) return ok(`The account has ${describeCash(cash)}.`);
  return (positions.length > 0 ? warning : failed)(
    'The account has no cash.',
    'Move cash to this subaccount.',
  );
}

function judgeShards({ cashByShard = {} }: Holdings): Finding {
  const shards = Object.entries(cashByShard);
  const detail = `${shards.map(([shard, cash]) => `Shard ${shard} has ${describeCash(cash)}`).join('. ')}.`;
  if (shards.every(([shard, cash]) => cash > 0 || shard === '1')) return ok(detail);
  return warning(detail, "An order can use only its own shard's cash. Move some on Kalshi's site.");
}

async function diagnoseAccount(client: KalshiClient, key: KalshiKey, shards: number[]): Promise<Diagnosis[]> {
  let holdings: Holdings;
  try {
    holdings = await new Portfolio(client, key.subaccount).holdings(shards);
  } catch (error) {
    return [{ check: 'key', ...judgeKeyFailure(client, messageOf(error)) }];
  }
  const keyList = readKeyList(client);
  const judgeNetting = async (): Promise<Finding> =>
    (await readNetting(client, key.subaccount))
      ? failed('Collateral return is on, so Vigil holds all orders.', "Turn it off in Kalshi's settings.")
      : ok('Collateral return is off.');
  return [
    { check: 'key', ...ok(`Kalshi accepts the key, for subaccount ${key.subaccount}.`) },
    await diagnosisOf('scope', async () => judgeScope(await keyList, key), unchecked),
    await diagnosisOf('location', async () => judgeLocation(await keyList), unchecked),
    { check: 'balance', ...judgeBalance(holdings) },
    { check: 'shards', ...judgeShards(holdings) },
    await diagnosisOf('netting', judgeNetting, unchecked),
  ];
}

export async function diagnose(client: KalshiClient, key: KalshiKey | undefined): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  let shards = [0];
  try {
    // Any reply carries the time, even one that refuses the key for it.
    await client.reads.take(CALL_TOKENS, client.signal);
    const { headers } = await client.call('GET', '/exchange/status', {});
    found.push({ check: 'clock', ...judgeClock(headers, key !== undefined) });
    const tradingByShard = await client
      .get('/exchange/status', {}, readTradingByShard)
      .catch(ignoring('unauthenticated'));
    if (tradingByShard) {
      shards = [...tradingByShard.keys()];
      found.push({ check: 'exchange', ...judgeExchange(tradingByShard) });
    }
  } catch (error) {
    const isRegion = error instanceof Refusal && error.code === 'forbidden';
    const finding = failed(
      messageOf(error),
      isRegion ? REGION : 'Check the endpoint and the network, and try again.',
    );
    return [...found, { check: isRegion ? 'region' : 'exchange', ...finding }];
  }
  if (key) return [...found, ...(await diagnoseAccount(client, key, shards))];
  const keyless = warning('There is no key, so prices are polled and nothing can be traded.', NEW_KEY);
  return [...found, { check: 'key', ...keyless }];
}
