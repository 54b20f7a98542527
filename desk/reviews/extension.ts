import type { Extension } from '#core/registry.ts';
import { diagnoseForecasts } from './diagnose.ts';
import { forecasterMeasures } from './measures.ts';

export const deskReviewExtension: Extension = {
  actions: [diagnoseForecasts],
  reviewMeasures: forecasterMeasures,
};
