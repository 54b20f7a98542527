import type { Extension } from '#core/registry.ts';
import { getBasket, listBaskets, withdrawBasket } from './actions.ts';
import { basketApproval } from './approval.ts';
import { getBasketIdea, listBasketIdeas, postBasketIdea } from './ideas.ts';
import { submitBasket } from './submit.ts';

export const basketExtension: Extension = {
  actions: [
    submitBasket,
    listBaskets,
    getBasket,
    withdrawBasket,
    postBasketIdea,
    listBasketIdeas,
    getBasketIdea,
  ],
  approvalKinds: [basketApproval],
};
