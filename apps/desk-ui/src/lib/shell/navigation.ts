import type { Workspace } from '../company/workspace.ts';
import type { IconName } from '../ui/icons.ts';

export interface Destination {
  readonly label: string;
  readonly icon: IconName;
  readonly href: string;
}

export function destinationsOf(workspace: Workspace): Destination[][] {
  const to = (label: string, icon: IconName, ...path: string[]): Destination => ({
    label,
    icon,
    href: workspace.href(...path),
  });
  const trading = [
    to('Portfolio', 'orders', 'portfolio'),
    to('Markets', 'markets', 'markets'),
    to('Baskets', 'basket', 'baskets'),
    to('Risk', 'gauge', 'risk'),
    to('Venues', 'venue', 'venues'),
    to('Reports', 'report', 'reports'),
  ];
  const workbench = [
    to('Strategies', 'forecast', 'strategies'),
    to('Research', 'signal', 'research'),
    to('Pairs', 'pair', 'pairs'),
    to('Sportsbooks', 'trophy', 'sportsbooks'),
  ];
  return [
    [to('Overview', 'overview'), to('Inbox', 'inbox', 'inbox')],
    ...(workspace.desk ? [trading, workbench] : []),
    [
      to('Org chart', 'org', 'agents'),
      to('Tickets', 'ticket', 'tickets'),
      to('Messages', 'message', 'messages'),
      to('Goals', 'goal', 'goals'),
      to('Skills', 'skill', 'skills'),
      to('Costs', 'coins', 'costs'),
    ],
    [
      to('Audit trail', 'audit', 'audit'),
      to('Settings', 'settings', 'settings'),
      ...(workspace.me.operator ? [{ ...to('Instance', 'venue'), href: '/instance' }] : []),
    ],
  ];
}
