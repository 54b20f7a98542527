import type { Agent, Approval, Goal } from '../api/types.ts';

type Post = Pick<
  Agent,
  | 'name'
  | 'role'
  | 'jobDescription'
  | 'reportsTo'
  | 'goalId'
  | 'runtime'
  | 'heartbeats'
  | 'timeoutSeconds'
  | 'monthlyTokens'
>;

export interface ModelName {
  provider: string;
  model: string;
}

interface TermsByKind {
  hire: {
    agent: Post & { monthlyBudget: string };
    permissions: string[];
    trial: { task: string; budget: string } | null;
  };
  goals: { goals: Pick<Goal, 'title' | 'description' | 'target' | 'parentId'>[] };
  model: { agentId: string; from: ModelName; to: ModelName };
  confirmation: { ticketId: string | null };
}

export function termsOf<Kind extends keyof TermsByKind>(_kind: Kind, { terms }: Approval): TermsByKind[Kind] {
  return terms as TermsByKind[Kind];
}

const wordsByPermission: Readonly<Record<string, string>> = {
  'desk.setState': 'halt the desk',
  'feeds.read': 'fetch news',
  'forecasts.post': 'post forecasts',
  'goals.write': 'propose goals and revise the strategy document',
  'orders.trade': 'propose and cancel orders',
  'reports.publish': 'publish reports',
  'signals.raise': 'raise signals',
  'staff.lead': 'ask for hires and firings',
  'strategies.ask': 'ask for capital and strategy versions',
  'strategies.run': 'run strategies',
};

export const describePermission = (name: string): string => wordsByPermission[name] ?? name;
