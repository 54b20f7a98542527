import { auth, StreamableHTTPClientTransport, type OAuthClientProvider } from '@modelcontextprotocol/client';
import { expect } from 'vitest';
import type { Api } from '#testing/api.ts';
import { connectOver } from './mcp.fixtures.ts';

/** The real MCP client, given nothing but the company's address, up to where it sends a person to Vigil. */
export async function askForAccess({ url, prefix }: Api, redirectUrl = 'http://127.0.0.1:9/back') {
  const serverUrl = new URL(`${url}${prefix}/mcp`);
  const kept: Record<string, any> = {};
  const authProvider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: { client_name: '<b>Pocket</b> assistant', redirect_uris: [redirectUrl] },
    state: () => 'some state',
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    redirectToAuthorization: (page) => void (kept.page = page),
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    codeVerifier: () => kept.verifier,
    saveDiscoveryState: (state) => void (kept.discovery = state),
    discoveryState: () => kept.discovery,
  };
  const connect = () => connectOver(new StreamableHTTPClientTransport(serverUrl, { authProvider }));
  await expect(connect()).rejects.toThrow(/unauthorized/i);
  return {
    kept,
    page: kept.page as URL,
    async finish(redirectedTo: string) {
      await auth(authProvider, {
        serverUrl,
        authorizationCode: new URL(redirectedTo).searchParams.get('code')!,
      });
      return connect();
    },
  };
}
