import type { Permission } from '#core/actions/permissions.ts';

/** Research cannot propose and the Trader cannot forecast: each role is granted only its own step. */
export const canOnDesk = {
  raiseSignals: {
    name: 'signals.raise',
    levels: ['owner', 'trader', 'quant'],
    agents: 'by-role',
    assistants: true,
  },
  forecast: {
    name: 'forecasts.post',
    levels: ['owner', 'quant'],
    agents: 'by-role',
    inShadow: true,
    assistants: true,
  },
  runStrategies: { name: 'strategies.run', levels: ['owner'], agents: 'by-role', inShadow: true },
  writeStrategies: { name: 'strategies.write', levels: ['owner', 'quant'], agents: 'never' },
  askForStrategies: { name: 'strategies.ask', levels: ['owner', 'quant'], agents: 'by-role' },
  giveCapital: { name: 'strategies.fund', levels: ['owner', 'trader'], agents: 'never' },
  trade: { name: 'orders.trade', levels: ['owner', 'trader'], agents: 'by-role', assistants: true },
  setState: { name: 'desk.setState', levels: ['owner', 'trader'], agents: 'by-role', assistants: true },
  report: { name: 'reports.publish', levels: ['owner'], agents: 'by-role', assistants: true },
} as const satisfies Record<string, Permission>;
