import type { ColumnType, Generated } from 'kysely';
import type { NullableJson } from '#base/database/database.ts';
import type { Cash } from '#base/money/index.ts';
import type { CompanyRow } from '#core/schema/tables.ts';
import type { BookOdds } from '#markets/games.ts';
import type { Outcome } from '#markets/order.ts';
import type { DevigMethod } from '#strategies/sportsbooks/devig.ts';
import type { GamePick } from '#strategies/sportsbooks/pick.ts';

export const betResults = ['won', 'lost', 'push', 'void', 'cashed-out'] as const;
export type BetResult = (typeof betResults)[number];

export const betStatuses = ['wanted', 'dropped', 'recorded', 'open', ...betResults] as const;
export type BetStatus = (typeof betStatuses)[number];

declare module '#base/database/database.ts' {
  interface Tables {
    oddsSources: {
      companyId: string;
      endpoint: string;
      sports: string[];
      bookmakers: string[];
      method: DevigMethod;
      monthlyCredits: number;
      everyMinutes: number;
      maxAgeMinutes: number;
      dueAt: Generated<Date>;
      listedAt: Generated<Date>;
      readAt: Generated<Date>;
      planCreditsLeft: number | null;
      listingProblem: string | null;
      readingProblem: string | null;
    };
    oddsCalls: CompanyRow & { credits: number; estimated: Generated<boolean> };
    games: {
      companyId: string;
      id: string;
      sport: string;
      home: string;
      away: string;
      startsAt: Date;
      odds: ColumnType<BookOdds[], string | undefined, string>;
      readAt: Date | null;
    };
    gameMatches: {
      companyId: string;
      market: string;
      gameId: string | null;
      pick: NullableJson<GamePick>;
      byPerson: boolean;
    };
    consensus: {
      companyId: string;
      market: string;
      at: Date;
      readAt: Date;
      freshUntil: Date;
      probability: number;
      books: number;
      signalled: number;
    };
    bets: CompanyRow & {
      market: string;
      outcome: Outcome;
      book: string;
      odds: string;
      stake: Cash;
      toReturn: Cash;
      ticketId: string | null;
      status: BetStatus;
      payout: Cash | null;
      bookings: Generated<number>;
    };
  }
}
