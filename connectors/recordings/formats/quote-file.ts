import type { Price, Size } from '#base/money/index.ts';
import { optionalText, Unreadable } from '../../frames/fields.ts';
import type { TermsEvent } from '../../frames/mapper.ts';
import { readMarketId, readResult } from '../csv/market-cells.ts';
import type { QuoteLayout } from './quotes.ts';

/** Vigil's own layout: `time, market, bid, ask`, and optionally sizes, a title, an event and a result. */
export const quoteFileLayout: QuoteLayout = {
  required: ['time', 'market', 'bid', 'ask'],
  rowReader() {
    // Rows repeat their ids and titles, so one copy of each is kept.
    const marketIds = new Map<string | undefined, string>();
    const termsByText = new Map<string, TermsEvent['terms']>();

    return (row, { numbers, times }) => {
      const { cell, line } = row;
      const price = (column: string): Price | undefined => {
        const text = cell(column);
        return text === undefined ? undefined : numbers.price(column, text, line);
      };
      const size = (column: string): Size | undefined => {
        const text = cell(column);
        return text === undefined ? undefined : numbers.size(column, text, line);
      };

      const [time, market, title, event] = [cell('time'), cell('market'), cell('title'), cell('event')];
      if (time === undefined) throw new Unreadable('time is blank. Fill it in or remove the row');
      const atMs = times.time('time', time, line);
      if (!marketIds.has(market)) marketIds.set(market, readMarketId('market', market ?? ''));
      const termsText = `${title ?? ''}\0${event ?? ''}`;
      if ((title ?? event) !== undefined && !termsByText.has(termsText)) {
        termsByText.set(termsText, { title: optionalText(title), eventId: optionalText(event) });
      }
      return [
        {
          line,
          atMs,
          marketId: marketIds.get(market)!,
          bid: price('bid'),
          ask: price('ask'),
          bidSize: size('bid_size'),
          askSize: size('ask_size'),
          terms: termsByText.get(termsText),
          result: readResult(row, numbers),
        },
      ];
    };
  },
};
