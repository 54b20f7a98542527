import { valueOf } from '#base/money/index.ts';
import type { Outcome } from '#markets/order.ts';
import { quoted, readFields, readId, readPrice, readSize, unexpected } from '../frames/fields.ts';
import type { Holdings, VenuePosition } from '../venue/connection.ts';
import type { Catalogue } from './catalogue.ts';
import { ID_PREFIX, outcomeOfToken, type Tokens } from './gamma-row.ts';
import { walletTypes, type PolymarketKey } from './key.ts';
import type { Link } from './link.ts';
import type { PrivateApi } from './private-api.ts';
import type { PublicApi, Query } from './rest.ts';

/** An order is waiting behind it. */
const REFRESH_BEFORE_SALE_MS = 1_500;

export interface Balance {
  readonly amount: number;
  /** By the spender's address in lower case. */
  readonly allowances: ReadonlyMap<string, bigint>;
}

function readMillionths(name: string, value: unknown): bigint {
  if (typeof value === 'string' && /^\d{1,78}$/.test(value)) return BigInt(value);
  throw unexpected(name, value, 'a whole number of millionths');
}

export function readBalance(value: unknown): Balance {
  const { balance, allowances } = readFields('the balance', value);
  const amount = Number(readMillionths('balance', balance));
  if (!Number.isSafeInteger(amount)) throw unexpected('balance', balance, 'below nine billion');
  const spenders = Object.entries(readFields('allowances', allowances ?? {}));
  return {
    amount,
    allowances: new Map(
      spenders.map(([who, sum]) => [who.toLowerCase(), readMillionths('an allowance', sum)]),
    ),
  };
}

const assetOf = (tokens: Tokens, outcome: Outcome): Query => ({
  asset_type: tokens.exchange === 'protocolV2' ? 'CONDITIONAL-V2' : 'CONDITIONAL',
  token_id: tokens[outcome],
});

/** Cash, positions and allowances. The CLOB answers from a cache of the chain, which it refreshes when asked. */
export class Balances {
  readonly funder: string;
  readonly #signatureType: number;
  readonly #link: Link;
  readonly #api: PublicApi;
  readonly #clob: PrivateApi;
  readonly #catalogue: Catalogue;
  /** The holdings whose cache has been refreshed since they last changed. */
  readonly #refreshed = new Set<string>();

  constructor(link: Link, api: PublicApi, clob: PrivateApi, catalogue: Catalogue, key: PolymarketKey) {
    this.funder = key.funder;
    this.#signatureType = walletTypes.indexOf(key.walletType);
    this.#link = link;
    this.#api = api;
    this.#clob = clob;
    this.#catalogue = catalogue;
  }

  /** Another signature type shows the cash in another wallet of the same key. */
  readCash(signatureType = this.#signatureType): Promise<Balance> {
    return this.#read({ asset_type: 'COLLATERAL', signature_type: signatureType });
  }

  readShares(tokens: Tokens): Promise<Balance> {
    return this.#read({ ...assetOf(tokens, 'yes'), signature_type: this.#signatureType });
  }

  async readHoldings(): Promise<Holdings> {
    const [cash, positions] = await Promise.all([this.readCash(), this.#readPositions()]);
    return { cash: cash.amount, positions };
  }

  noteChange(marketId: string, outcome: Outcome): void {
    this.#refreshed.delete(`${marketId} ${outcome}`);
  }

  /** If it fails, the sale is still worth trying. */
  async refreshBeforeSale(marketId: string, outcome: Outcome): Promise<void> {
    const tokens = this.#catalogue.known(marketId)?.tokens;
    if (!tokens || this.#refreshed.has(`${marketId} ${outcome}`)) return;
    const query = { ...assetOf(tokens, outcome), signature_type: this.#signatureType };
    const reply = await this.#clob
      .call({ method: 'GET', path: '/balance-allowance/update', query, timeoutMs: REFRESH_BEFORE_SALE_MS })
      .catch((error: unknown) => this.#link.warn('a balance could not be refreshed', error));
    if (reply?.status === 200) this.#refreshed.add(`${marketId} ${outcome}`);
  }

  async #read(query: Query): Promise<Balance> {
    await this.#clob.prompt('/balance-allowance/update', query);
    return readBalance(await this.#clob.get('/balance-allowance', query));
  }

  /** One unreadable row fails the whole reading, since a position left out would read as sold. */
  async #readPositions(): Promise<VenuePosition[]> {
    const rows = (await this.#api.dataRows('/v2/positions', { user: this.funder })).map((value) => {
      const row = readFields('a position', value);
      const marketId = ID_PREFIX + readId('condition_id', row.condition_id).toLowerCase();
      return { row, marketId, size: readSize('current_size', row.current_size) };
    });
    const held = rows.filter(({ size }) => size > 0);
    await this.#catalogue.lookUp(
      held.flatMap(({ marketId }) => (this.#catalogue.known(marketId) ? [] : marketId)),
    );

    const byToken = new Map<unknown, VenuePosition>();
    for (const { row, marketId, size } of held) {
      const tokens = this.#catalogue.known(marketId)?.tokens;
      if (!tokens) {
        this.#link.warn('a position is left out', `the terms of ${quoted(marketId)} are unknown`);
        continue;
      }
      const cost = valueOf(size, readPrice('avg_price', row.avg_price), 'up');
      byToken.set(row.token_id, { marketId, outcome: outcomeOfToken(tokens, row.token_id), size, cost });
    }
    return [...byToken.values()];
  }
}
