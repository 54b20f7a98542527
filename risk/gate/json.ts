import { formatCash, formatPrice, formatSize } from '#base/money/index.ts';
import { describeReason, type Reason } from './sentences.ts';
import type { LimitUse, Verdict } from './verdict.ts';

export interface ReasonJson {
  readonly code: Reason['code'];
  readonly message: string;
  readonly [field: string]: string;
}

export interface VerdictJson {
  readonly status: Verdict['status'];
  readonly denials: ReasonJson[];
  readonly approvalReasons: ReasonJson[];
  readonly worstLoss: string;
  readonly newRisk: string;
  readonly unapprovedRisk: string;
  readonly reduces: boolean;
  readonly limitUse: { name: LimitUse['name']; before: string; after: string; limit: string }[];
}

type NumericField<Each> = Each extends unknown
  ? { [Field in keyof Each]: Each[Field] extends number ? Field : never }[keyof Each]
  : never;

const formatTime = (atMs: number): string => new Date(atMs).toISOString();

/** A reason with a new numeric field does not compile until its unit is given here. */
const formats: Readonly<Record<string, (value: number) => string>> = {
  loss: formatCash,
  limit: formatCash,
  newRisk: formatCash,
  recentRisk: formatCash,
  cashNeeded: formatCash,
  cashFree: formatCash,
  price: formatPrice,
  tick: formatPrice,
  bid: formatPrice,
  ask: formatPrice,
  size: formatSize,
  sizeMin: formatSize,
  sizeMax: formatSize,
  sizeStep: formatSize,
  sizeFree: formatSize,
  expiresAtMs: formatTime,
  closeAtMs: formatTime,
  best: formatPrice,
  collar: formatPrice,
  count: String,
  countMax: String,
  seconds: String,
  secondsMin: String,
  secondsMax: String,
} satisfies Record<NumericField<Reason>, unknown>;

/** Its code, its sentence and its figures as decimal strings. `closeAtMs` becomes `closeAt`, in ISO 8601. */
export function reasonToJson(reason: Reason): ReasonJson {
  const fields = Object.entries<string | number>({ ...reason }).map(([field, value]): [string, string] => [
    field.replace(/Ms$/, ''),
    typeof value === 'number' ? formats[field]!(value) : value,
  ]);
  return { code: reason.code, message: describeReason(reason), ...Object.fromEntries(fields) };
}

export function verdictToJson(verdict: Verdict): VerdictJson {
  return {
    status: verdict.status,
    denials: verdict.denials.map(reasonToJson),
    approvalReasons: verdict.approvalReasons.map(reasonToJson),
    worstLoss: formatCash(verdict.worstLoss),
    newRisk: formatCash(verdict.newRisk),
    unapprovedRisk: formatCash(verdict.unapprovedRisk),
    reduces: verdict.reduces,
    limitUse: verdict.limitUse.map(({ name, before, after, limit }) => ({
      name,
      before: formatCash(before),
      after: formatCash(after),
      limit: formatCash(limit),
    })),
  };
}
