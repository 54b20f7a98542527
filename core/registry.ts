import assert from 'node:assert/strict';
import type { AnyAction } from './actions/action.ts';
import type { Role } from './agents/roles.ts';
import type { AlertSource } from './alerts/alert.ts';
import type { ApprovalKind } from './approvals/approval.ts';
import type { BriefingSection } from './briefing/section.ts';
import type { Core } from './core.ts';
import type { Measure } from './goals/goal.ts';
import type { ReviewMeasure } from './reviews/measure.ts';
import type { TemplateSection } from './templates/template.ts';
import type { LiveKeyCheck } from './workspaces/live-key-check.ts';

/** Repeated by the sweeper, in any number of processes at once. */
export interface Chore {
  readonly name: string;
  readonly pauseMs: number;
  readonly run: (core: Core) => Promise<void>;
}

/** Everything through which a distribution, such as the trading desk, plugs into the core. */
export interface Extension {
  readonly actions?: readonly AnyAction[];
  readonly roles?: readonly Role[];
  readonly approvalKinds?: readonly ApprovalKind[];
  readonly measures?: readonly Measure[];
  readonly reviewMeasures?: readonly ReviewMeasure[];
  readonly templateSections?: readonly TemplateSection[];
  readonly briefingSections?: readonly BriefingSection[];
  readonly liveKeyChecks?: readonly LiveKeyCheck[];
  readonly alertSources?: readonly AlertSource[];
  readonly chores?: readonly Chore[];
}

export type Registry = {
  readonly [Part in keyof Extension]-?: ReadonlyMap<string, NonNullable<Extension[Part]>[number]>;
};

function byName<Item extends { name: string }>(items: Item[]): Map<string, Item> {
  const named = new Map(items.map((item) => [item.name, item]));
  assert.equal(named.size, items.length, 'a name is registered twice');
  return named;
}

export function createRegistry(extensions: readonly Extension[]): Registry {
  return {
    actions: byName(extensions.flatMap((each) => each.actions ?? [])),
    roles: byName(extensions.flatMap((each) => each.roles ?? [])),
    approvalKinds: byName(extensions.flatMap((each) => each.approvalKinds ?? [])),
    measures: byName(extensions.flatMap((each) => each.measures ?? [])),
    reviewMeasures: byName(extensions.flatMap((each) => each.reviewMeasures ?? [])),
    templateSections: byName(extensions.flatMap((each) => each.templateSections ?? [])),
    briefingSections: byName(extensions.flatMap((each) => each.briefingSections ?? [])),
    liveKeyChecks: byName(extensions.flatMap((each) => each.liveKeyChecks ?? [])),
    alertSources: byName(extensions.flatMap((each) => each.alertSources ?? [])),
    chores: byName(extensions.flatMap((each) => each.chores ?? [])),
  };
}
