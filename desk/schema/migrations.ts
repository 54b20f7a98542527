import type { Migrations } from '#base/database/migrate.ts';
import { desk } from './0001-desk.ts';
import { strategies } from './0002-strategies.ts';
import { pairs } from './0003-pairs.ts';
import { baskets } from './0004-baskets.ts';
import { sportsbooks } from './0005-sportsbooks.ts';
import { research } from './0006-research.ts';
import { reviews } from './0007-reviews.ts';
import { lists } from './0008-lists.ts';
import { upkeep } from './0009-upkeep.ts';

export const deskMigrations: Migrations = {
  room: 'desk',
  scripts: {
    '0001-desk': desk,
    '0002-strategies': strategies,
    '0003-pairs': pairs,
    '0004-baskets': baskets,
    '0005-sportsbooks': sportsbooks,
    '0006-research': research,
    '0007-reviews': reviews,
    '0008-lists': lists,
    '0009-upkeep': upkeep,
  },
};
