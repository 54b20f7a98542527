import type { z } from 'zod';
import { problemWithUrl } from '#base/guarded-fetch/index.ts';

/** What can be told of a webhook's address with no look-up. Each delivery checks where its name leads. */
export function checkWebhookAddress(
  { url: given, ownNetwork = false }: { url: string; ownNetwork?: boolean | undefined },
  context: z.RefinementCtx,
): void {
  const url = URL.parse(given);
  if (!url) return;
  const inClear =
    url.protocol === 'http:' && !ownNetwork ? "plain http would expose the run's token" : undefined;
  const problem = problemWithUrl(url, ownNetwork) ?? inClear;
  if (problem === undefined) return;
  const remedy = problemWithUrl(url, true) === undefined ? ', so it needs ownNetwork' : '';
  context.addIssue({ code: 'custom', path: ['url'], message: problem + remedy });
}
