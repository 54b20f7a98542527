import type { generateText, LanguageModel } from 'ai';
import type { AgentActor } from '#core/actions/actor.ts';
import type { RuntimeOf } from '#core/agents/runtime.ts';
import type { Core } from '#core/core.ts';
import { meteredFetch } from '#core/meter/metered-fetch.ts';
import { readProvider } from '#core/meter/providers.ts';

export interface Connection {
  readonly model: LanguageModel;
  readonly providerOptions?: Parameters<typeof generateText>[0]['providerOptions'];
}

export async function connect(
  core: Core,
  actor: AgentActor,
  runtime: RuntimeOf<'model'>,
): Promise<Connection> {
  const { kind, url } = await readProvider({ db: core.db, companyId: actor.companyId }, runtime.provider);
  // The meter adds the real key. Given none, the SDK would look for one in the server's environment.
  const settings = { baseURL: url, apiKey: 'added-by-the-meter', fetch: meteredFetch(core, actor) };
  switch (kind) {
    case 'anthropic': {
      const { createAnthropic } = await import('@ai-sdk/anthropic');
      return { model: createAnthropic(settings)(runtime.model) };
    }
    case 'openai': {
      const { createOpenAI } = await import('@ai-sdk/openai');
      return {
        model: createOpenAI(settings).responses(runtime.model),
        // What the provider stores is input that the meter cannot see, and so cannot reserve for.
        providerOptions: { openai: { store: false, promptCacheKey: actor.id } },
      };
    }
    case 'openai-compatible': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return { model: createOpenAICompatible({ name: 'compatible', ...settings })(runtime.model) };
    }
  }
}
