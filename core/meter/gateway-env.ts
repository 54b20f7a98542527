import type { Runtime } from '../agents/runtime.ts';
import { modelOf } from './models.ts';

export const GATEWAY_PATH = '/api/gateway';

/** Anthropic's clients add `/v1` themselves, and OpenAI's do not. */
export function gatewayUrls(vigilUrl: string): { anthropic: string; openai: string } {
  return { anthropic: vigilUrl + GATEWAY_PATH, openai: `${vigilUrl}${GATEWAY_PATH}/v1` };
}

/** Points the providers' own SDKs at the gateway, with a run's token as the key. Empty for a runtime with no model. */
export function gatewayEnv(vigilUrl: string, token: string, runtime: Runtime): Record<string, string> {
  const name = modelOf(runtime);
  if (!name) return {};
  const { anthropic, openai } = gatewayUrls(vigilUrl);
  return {
    VIGIL_MODEL: name.model,
    ANTHROPIC_BASE_URL: anthropic,
    ANTHROPIC_API_KEY: token,
    OPENAI_BASE_URL: openai,
    OPENAI_API_KEY: token,
  };
}
