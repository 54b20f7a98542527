export const venues = ['kalshi', 'polymarket'] as const;
export type Venue = (typeof venues)[number];

export const venueNames: Readonly<Record<Venue, string>> = { kalshi: 'Kalshi', polymarket: 'Polymarket' };

/** Kalshi turns a YES and a NO held together into one dollar at once. Polymarket keeps both. */
export const netsOutcomes: Readonly<Record<Venue, boolean>> = { kalshi: true, polymarket: false };

/** The venue named by an id such as `kalshi:KXFED-26DEC`, or undefined when it names none. */
export function venueOf(marketId: string): Venue | undefined {
  return venues.find((venue) => marketId.startsWith(`${venue}:`) && marketId.length > venue.length + 1);
}
