import type { Page, Schemas } from '../api/types.ts';

export type Version = Schemas['DocumentVersion'];

/** A text that keeps its versions. */
export interface VersionedDocument {
  /** Such as `job description`. */
  readonly noun: string;
  readonly list: (paging: { limit: number; cursor?: string | undefined }) => Promise<Page<Version>>;
  /** Left out when it may not be changed. */
  readonly save?: (revision: { text: string; reason: string; replaces: number }) => Promise<unknown>;
}
