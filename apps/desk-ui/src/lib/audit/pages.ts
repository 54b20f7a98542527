import type { AuditEntry } from '../api/types.ts';
import type { Workspace } from '../company/workspace.ts';

const pathByKind: Readonly<Record<string, readonly string[]>> = {
  agent: ['agents'],
  approval: ['inbox'],
  basket: ['baskets'],
  fill: ['replay', 'fill'],
  market: ['markets'],
  pair: ['pairs'],
  proposal: ['replay', 'proposal'],
  ticket: ['tickets'],
};

/** The page of an entry's subject or, failing that, of the run in which an agent made it. */
export function pageOfEntry(workspace: Workspace, { subject, cause, actor }: AuditEntry): string | undefined {
  const [, kind = '', id = ''] = /^(\w+):(.*)$/s.exec(subject) ?? [];
  if (Object.hasOwn(pathByKind, kind)) return workspace.href(...pathByKind[kind]!, id);
  const run = [subject, cause].find((each) => each?.startsWith('run:'));
  return run && actor.kind === 'agent' && actor.id
    ? workspace.href('agents', actor.id, 'runs', run.slice('run:'.length))
    : undefined;
}
