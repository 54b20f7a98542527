import { CENT, mulDiv, ONE, roundToStep, tryParseDecimal, type Cash } from '#base/money/index.ts';

/** What comes back for what is staked, as whole numbers, so that −110 and 10/11 stay exact. */
export interface ExactOdds {
  readonly returned: number;
  readonly staked: number;
}

const DECIMAL_ODDS_MAX = 1_001;
const EXAMPLES = 'must be American (+150, -110), decimal (2.50) or fractional (3/2)';

function ratioIn(text: string): ExactOdds | string {
  if (/^(ev|evs|even|evens)$/i.test(text)) return { returned: 2, staked: 1 };
  const [, won, staked] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.map(Number) ?? [];
  if (won !== undefined && staked) return { returned: won + staked, staked };

  if (/^[+-]\d{1,7}$/.test(text)) {
    const amount = Math.abs(Number(text));
    if (amount < 100) return 'American odds are +100 or more, or -100 or less';
    return { returned: amount + 100, staked: text.startsWith('+') ? 100 : amount };
  }
  if (/^\d{3,}$/.test(text)) return `could be American or decimal: write +${text}, -${text} or ${text}.0`;
  const decimal = /^\d/.test(text) ? tryParseDecimal(text.replace(',', '.')) : undefined;
  return decimal === undefined ? EXAMPLES : { returned: decimal, staked: ONE };
}

/** Reads odds as a sportsbook shows them, or says why they cannot be read. */
export function readQuotedOdds(given: string): ExactOdds | string {
  const odds = ratioIn(
    given
      .trim()
      .replace(/^[−–]/, '-')
      .replace(/\s*([+/-])\s*/, '$1'),
  );
  if (typeof odds === 'string') return odds;
  if (odds.returned <= odds.staked) return 'must pay more than the stake';
  return odds.returned > DECIMAL_ODDS_MAX * odds.staked ? 'must be at most 1000 to 1' : odds;
}

/** What a winning bet pays, its stake included, rounded down to a cent. */
export const returnOf = (stake: Cash, { returned, staked }: ExactOdds): Cash =>
  roundToStep(mulDiv(stake, returned, staked, 'down'), CENT, 'down');

/** Such as "1.91 (-110)". */
export function describeOdds({ returned, staked }: ExactOdds): string {
  const won = returned / staked - 1;
  const american = won >= 1 ? `+${Math.round(won * 100)}` : `-${Math.round(100 / won)}`;
  return `${(won + 1).toFixed(2)} (${american})`;
}
