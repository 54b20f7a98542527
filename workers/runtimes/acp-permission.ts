import type { PermissionOption, RequestPermissionRequest } from '@agentclientprotocol/sdk/unstable';

/** An MCP call has no kind, or `other`. Vigil checks its own when they arrive. */
const HARMLESS_KINDS = new Set(['read', 'search', 'think', 'other']);

/**
 * Nobody is there to ask. In a sandbox everything is allowed, since the sandbox sets the limits. Outside one, an
 * agent that asks may only look. Undefined when no option fits.
 */
export function choosePermission(
  { toolCall, options }: Pick<RequestPermissionRequest, 'toolCall' | 'options'>,
  isConfined: boolean,
): PermissionOption | undefined {
  const allowing = isConfined ? ['allow_once', 'allow_always'] : ['allow_once'];
  const isAllowed = isConfined || HARMLESS_KINDS.has(toolCall.kind ?? 'other');
  const preferred = [...(isAllowed ? allowing : []), 'reject_once', 'reject_always'];
  return preferred.flatMap((kind) => options.filter((option) => option.kind === kind))[0];
}
