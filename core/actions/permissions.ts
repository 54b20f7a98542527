export const accessLevels = ['owner', 'trader', 'quant', 'viewer'] as const;
export type AccessLevel = (typeof accessLevels)[number];

/** A person holds a permission through an access level, and an agent through its role. */
export interface Permission {
  readonly name: string;
  readonly levels: readonly AccessLevel[];
  /** `all` needs no grant, `by-role` is granted by a registered role, and `never` cannot be granted. */
  readonly agents: 'all' | 'by-role' | 'never';
  /** A successor in shadow keeps it. Until it is hired, an agent has no other permission of its role. */
  readonly inShadow?: boolean;
  /** A person's assistant may make its changes, over MCP. Their handlers then tell the two apart by `isInPerson`. */
  readonly assistants?: boolean;
}

const staff = ['owner', 'trader', 'quant'] as const;

export const can = {
  read: { name: 'company.read', levels: accessLevels, agents: 'all' },
  manage: { name: 'company.manage', levels: ['owner'], agents: 'never' },
  writeGoals: { name: 'goals.write', levels: ['owner'], agents: 'by-role', assistants: true },
  /** To ask for a hire, a firing or a successor, and to review. */
  leadStaff: { name: 'staff.lead', levels: ['owner'], agents: 'by-role' },
  writeTickets: { name: 'tickets.write', levels: staff, agents: 'all', assistants: true },
  checkOutTickets: { name: 'tickets.checkout', levels: [], agents: 'all' },
  steerAgents: { name: 'agents.steer', levels: staff, agents: 'never' },
  bookCosts: { name: 'costs.book', levels: ['owner'], agents: 'all' },
  /** Each kind of approval narrows this further. */
  decide: { name: 'approvals.decide', levels: staff, agents: 'never' },
} as const satisfies Record<string, Permission>;
