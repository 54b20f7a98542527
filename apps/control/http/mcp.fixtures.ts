import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { onTestFinished } from 'vitest';
import type { Api } from '#testing/api.ts';

/** `legacy` opens with `initialize`, as clients did before the protocol's version of 2026-07-28. */
export const eras = ['legacy', 'auto'] as const;

export async function connectOver(transport: Transport, mode: (typeof eras)[number] = 'legacy') {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const textOf = async (name: string, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { text: (content[0] as { text: string }).text, isError };
  };
  return {
    client,
    textOf,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    call: async (name: string, input = {}) => JSON.parse((await textOf(name, input)).text.split('\n')[1]!),
  };
}

export function connect({ url, prefix, token }: Api, mode?: (typeof eras)[number], query = '') {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  return connectOver(
    new StreamableHTTPClientTransport(new URL(`${url}${prefix}/mcp${query}`), { requestInit }),
    mode,
  );
}
