/** The API's exact decimal string, or a figure worked out from some for display only. */
export type Amount = string | number;

function formatter(options: Intl.NumberFormatOptions): (amount: Amount) => string {
  const format = new Intl.NumberFormat('en-US', { signDisplay: 'negative', ...options });
  return (amount) => format.format(Number(amount)).replace('-', '−');
}

const usd = { style: 'currency', currency: 'USD' } as const;
const upToTwoDecimals = formatter({ maximumFractionDigits: 2 });

export const dollars = formatter(usd);
export const signedDollars = formatter({ ...usd, signDisplay: 'exceptZero' });
/** Leaves out `.00`, for limits and budgets. */
export const roundDollars = formatter({ ...usd, trailingZeroDisplay: 'stripIfInteger' });
/** Keeps fractions of a cent, for costs and the journal. */
export const exactDollars = formatter({ ...usd, maximumFractionDigits: 6 });
export const quantity = formatter({ maximumFractionDigits: 6 });
export const percent = formatter({ style: 'percent', maximumFractionDigits: 1 });
export const finePercent = formatter({ style: 'percent', maximumFractionDigits: 2 });

export function cents(price: Amount): string {
  return `${upToTwoDecimals(Number(price) * 100)}¢`;
}

/** Cents as a price, or a percentage as a share. Exact for the four decimals that the fields allow. */
export function fromHundredths(typed: string): string {
  return (Number(typed) / 100).toFixed(6);
}

export function toHundredths(amount: Amount): string {
  return String(Number((Number(amount) * 100).toFixed(4)));
}
