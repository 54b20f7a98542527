import assert from 'node:assert/strict';
import type { AnyAction } from './actions/action.ts';
import type { Role } from './agents/roles.ts';
import type { AlertSource } from './alerts/alert.ts';
import type { ApprovalKind } from './approvals/approval.ts';
import type { RestoreStep } from './backups/settle.ts';
import type { Metric } from './instance/metrics.ts';
import type { RunKeeper } from './runs/retention.ts';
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
  readonly metrics?: readonly Metric[];
  readonly restoreSteps?: readonly RestoreStep[];
  readonly runKeepers?: readonly RunKeeper[];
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
  const all = <Part extends keyof Extension>(part: Part): Registry[Part] =>
    byName(
      extensions.flatMap((each): readonly { name: string }[] => each[part] ?? []),
    ) as unknown as Registry[Part];
  return {
    actions: all('actions'),
    roles: all('roles'),
    approvalKinds: all('approvalKinds'),
    measures: all('measures'),
    reviewMeasures: all('reviewMeasures'),
    templateSections: all('templateSections'),
    briefingSections: all('briefingSections'),
    liveKeyChecks: all('liveKeyChecks'),
    alertSources: all('alertSources'),
    metrics: all('metrics'),
    restoreSteps: all('restoreSteps'),
    runKeepers: all('runKeepers'),
    chores: all('chores'),
  };
}
