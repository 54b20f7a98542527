export interface McpEndpoint {
  readonly url: string;
  readonly token: string;
}

interface Message {
  readonly id?: string | number;
  readonly method?: string;
  readonly params?: { readonly name?: unknown; readonly _meta?: Record<string, unknown> };
}

/**
 * Carries MCP between standard input and output and Vigil's route, until the input ends. It must use nothing from
 * outside its own body, because its text is also run inside a sandbox, where Vigil's files are not to be seen.
 */
export async function relayMcp(locate: () => Promise<McpEndpoint> | McpEndpoint): Promise<void> {
  const errorReply = (id: Message['id'] | null, code: number, message: string): string =>
    JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } });

  async function post(body: string, { method = '', params }: Message): Promise<string[]> {
    const { url, token } = await locate();
    const version = params?._meta?.['io.modelcontextprotocol/protocolVersion'];
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      // Newer versions of the protocol repeat these in headers.
      ...(typeof version === 'string' && { 'mcp-protocol-version': version, 'mcp-method': method }),
      ...(typeof params?.name === 'string' && { 'mcp-name': encodeURIComponent(params.name) }),
    };
    const response = await fetch(url, { method: 'POST', headers, body }).catch(() => {
      throw new Error(`No server answers at ${new URL(url).origin}.`);
    });
    const text = await response.text();
    if (response.headers.get('content-type')?.startsWith('text/event-stream'))
      return text.split('\n').flatMap((line) => (line.startsWith('data: {') ? [line.slice(6)] : []));
    const reply = (text.startsWith('{') ? JSON.parse(text) : {}) as Message & { error?: { message: string } };
    if (reply.id !== undefined && reply.id !== null) return [text];
    throw new Error(reply.error?.message ?? `The server answered ${response.status}.`);
  }

  async function repliesTo(line: string): Promise<string[]> {
    const message = (await Promise.try(JSON.parse, line).catch(() => undefined)) as Message | undefined;
    if (typeof message !== 'object' || message === null || Array.isArray(message))
      return [errorReply(null, -32_700, 'Each line must be one JSON-RPC message.')];
    // A server that keeps no session has no use for a notification, and asks nothing that needs a response.
    if (message.id === undefined || message.method === undefined) return [];
    return post(line, message).catch((error: Error) => [errorReply(message.id, -32_603, error.message)]);
  }

  const lines = process.getBuiltinModule('node:readline').createInterface({ input: process.stdin });
  for await (const line of lines) {
    if (line.trim() === '') continue;
    void repliesTo(line).then((replies) => replies.map((reply) => process.stdout.write(`${reply}\n`)));
  }
}
