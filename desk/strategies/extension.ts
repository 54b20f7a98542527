import type { Extension } from '#core/registry.ts';
import { getStrategy, getStrategyVersion, giveCapital, listStrategies, removeStrategy } from './actions.ts';
import { addStrategy } from './add.ts';
import { priceMarket } from './price-market.ts';
import { askCapital, capitalApproval } from './requests-capital.ts';
import { askVersion, versionApproval } from './requests-version.ts';
import { addPoints, listSeries, removeSeries } from './series.ts';
import { getScorecard, recalibrate } from './track-record.ts';

export const strategyExtension: Extension = {
  actions: [
    [listStrategies, getStrategy, getStrategyVersion, addStrategy, giveCapital, removeStrategy],
    [priceMarket, getScorecard, recalibrate],
    [listSeries, addPoints, removeSeries],
    [askCapital, askVersion],
  ].flat(),
  approvalKinds: [capitalApproval, versionApproval],
};
