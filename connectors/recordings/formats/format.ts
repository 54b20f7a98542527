import type { FrameEvent } from '../../frames/mapper.ts';
import type { TokenPairs } from '../../polymarket/tokens.ts';
import type { Catalog } from '../catalog.ts';
import type { SeriesRow } from '../own-data.ts';
import type { Warn } from '../problems.ts';
import type { TableLoader } from '../tables/table-loader.ts';
import type { Reading } from '../text/bytes.ts';

export interface LoadedTable {
  readonly lastAtMsByMarket: ReadonlyMap<string, number>;
  readonly series: readonly SeriesRow[];
}

/** What the recordings that are read together have in common. */
export interface Context extends Reading {
  readonly catalog: Catalog;
  /** By file. Every table is here before the first event is given. */
  readonly tables: Map<string, LoadedTable>;
  /** Keeps tables that have been sorted, by file, for the next reading. */
  readonly kept?: Map<string, TableLoader> | undefined;
  /** A table's rows of one instant stay as they stand in the file, for a reader who counts them. */
  readonly keepsRowOrder?: boolean;
  readonly tokens: TokenPairs;
  /** Markets whose YES token nothing named. A result from outside the tape could be the wrong way round. */
  readonly yesAssumed: Set<string>;
  readonly warn: Warn;
}

/** Takes one message's events. An acknowledgement is a message too, with none. */
export type Emit = (events: readonly FrameEvent[], atMs: number, line: number) => void;

/** The time of messages in a file that has no times at all. */
export const UNTIMED = 0;

/** Emits each message in order, with times that never step back, and yields after every few hundred. */
export type ReadMessages = (context: Context, emit: Emit) => AsyncGenerator<void, void>;

export interface Recording {
  readonly file: string;
  readonly read: ReadMessages;
  /** It is a table with these columns, which is read through and sorted before its first message. */
  readonly columns?: readonly string[];
  /** It adds trades to the books of another file. */
  readonly tradesOnly?: boolean;
  /** It may hold only terms, prices and results. */
  readonly booksOptional?: boolean;
  /** It was written as things happened: its gaps are part of the record, and its polled books stop with it. */
  readonly live?: boolean;
  /** A file that shows the same orders from the other side, and makes this one needless. */
  readonly mirrorOf?: string;
}

/** Gives a reader for the file when its first lines are in this format. */
export type Format = (file: string, opening: readonly string[]) => Recording | undefined;
