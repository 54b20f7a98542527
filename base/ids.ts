import { v7 } from 'uuid';

/** Ids sort by the time of their making, so a list pages newest first on its primary key. */
export const newId = (): string => v7();

/** Sorts before every id that was made at that time or later. */
export const firstIdAt = (time: Date): string =>
  v7({ msecs: time.getTime(), seq: 0, random: new Uint8Array(16) });
