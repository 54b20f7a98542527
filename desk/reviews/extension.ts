import type { Extension } from '#core/registry.ts';

export const deskReviewExtension: Extension = {};
