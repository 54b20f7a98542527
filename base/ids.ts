import { v7 } from 'uuid';

/** Ids sort by the time of their making, so a list pages newest first on its primary key. */
export const newId = (): string => v7();
