export const orderStates = [
  'sending',
  'open',
  'cancelling',
  'unknown',
  'filled',
  'cancelled',
  'expired',
  'rejected',
] as const;
export type OrderState = (typeof orderStates)[number];

/** States in which more may still fill, so the order keeps its capital reserved. */
export const workingStates = ['sending', 'open', 'cancelling', 'unknown'] as const satisfies OrderState[];

export type OrderChange =
  | 'accepted'
  | 'partFilled'
  | 'filled'
  | 'cancelAsked'
  | 'cancelled'
  | 'expired'
  | 'rejected'
  | 'lost'
  | 'turnedUp';

const endings = { filled: 'filled', cancelled: 'cancelled', expired: 'expired' } as const;

/** A change that a state does not list leaves it as it is: venues repeat and reorder their reports. */
const lifecycle: Readonly<Record<OrderState, Partial<Record<OrderChange, OrderState>>>> = {
  sending: {
    ...endings,
    accepted: 'open',
    partFilled: 'open',
    cancelAsked: 'cancelling',
    rejected: 'rejected',
    lost: 'unknown',
  },
  // Polymarket can refuse an order after holding it for a delay.
  open: { ...endings, cancelAsked: 'cancelling', rejected: 'rejected', lost: 'unknown' },
  // A cancel can overtake the reply to the order itself.
  cancelling: { ...endings, rejected: 'rejected', lost: 'unknown' },
  // Only the venue's own word ends this state. Asking to cancel proves nothing.
  unknown: { ...endings, accepted: 'open', partFilled: 'open', rejected: 'rejected' },
  filled: {},
  // A fill can land after the order has ended. It is booked, and never reopens the order.
  cancelled: { filled: 'filled' },
  expired: { filled: 'filled' },
  // One that was taken for absent can turn up.
  rejected: { filled: 'filled', partFilled: 'cancelled', turnedUp: 'open' },
};

export function nextOrderState(state: OrderState, change: OrderChange): OrderState {
  return lifecycle[state][change] ?? state;
}

export function isWorking(state: OrderState): boolean {
  return workingStates.some((working) => working === state);
}
