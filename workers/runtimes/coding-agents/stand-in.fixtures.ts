#!/usr/bin/env node
// Stands in for Claude Code or Codex, whichever its arguments are for. It reads the same files, calls the gateway and
// MCP as they do, and prints the fields of their events that Vigil reads.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const { env, argv } = process;
const print = (event: object) => console.log(JSON.stringify(event));
const read = (file: string) => readFileSync(file, 'utf8');
const flag = (name: string) => argv.find((arg) => arg.startsWith(`--${name}=`))?.slice(name.length + 3);

const post = (url: string, key: string, body: object) =>
  fetch(url, {
    method: 'POST',
    headers: {
      authorization: key,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify(body),
  });

function claude() {
  const { url, headers } = JSON.parse(read(flag('mcp-config')!)).mcpServers.vigil;
  const message = (type: string, block: object) => print({ type, message: { content: [block] } });
  return {
    folder: env.CLAUDE_CONFIG_DIR!,
    resumeId: flag('resume'),
    instructions: read(flag('append-system-prompt-file')!),
    mcp: { url, key: headers.Authorization.replace(/\$\{(\w+)\}/, (_: string, name: string) => env[name]) },
    ask: (system: string, messages: object[]) =>
      post(`${env.ANTHROPIC_BASE_URL}/v1/messages`, `Bearer ${env.ANTHROPIC_API_KEY}`, {
        model: flag('model'),
        system,
        messages,
      }),
    understand: ({ content }: any) => ({
      items: [{ role: 'assistant', content }],
      words: content.find((block: any) => block.text)?.text,
      calls: content.filter((block: any) => block.type === 'tool_use'),
    }),
    began: (id: string) =>
      print({
        type: 'system',
        subtype: 'init',
        session_id: id,
        mcp_servers: [{ name: 'vigil', status: 'connected' }],
      }),
    said: (words: string) => message('assistant', { type: 'text', text: words }),
    used(call: any, content: string, isError: boolean) {
      const result = { type: 'tool_result', tool_use_id: call.id, content, is_error: isError };
      message('assistant', call);
      message('user', result);
      return { role: 'user', content: [result] };
    },
    finished: () => print({ type: 'result', subtype: 'success', is_error: false }),
    failed: (status: number, why: string) =>
      print({
        type: 'result',
        subtype: 'success',
        is_error: true,
        api_error_status: status,
        result: `API Error: ${status} ${why}`,
      }),
  };
}

function codex() {
  const lines = read(`${env.CODEX_HOME}/config.toml`).matchAll(/^(\S+) = ([^\n]*)/gm);
  const config = Object.fromEntries([...lines].map(([, key, value]) => [key, JSON.parse(value!)]));
  const url = `${config['model_providers.vigil.base_url']}/responses`;
  const keyIn = (setting: string) => `Bearer ${env[config[setting]]}`;
  return {
    folder: env.CODEX_HOME!,
    resumeId: argv.includes('resume') ? argv.at(-2) : undefined,
    instructions: config.developer_instructions,
    mcp: { url: config['mcp_servers.vigil.url'], key: keyIn('mcp_servers.vigil.bearer_token_env_var') },
    ask: (instructions: string, input: object[]) =>
      post(url, keyIn('model_providers.vigil.env_key'), { model: config.model, instructions, input }),
    understand: ({ output }: any) => ({
      items: output,
      words: output.find((item: any) => item.content)?.content[0].text,
      calls: output.flatMap((item: any) =>
        item.call_id ? { ...item, input: JSON.parse(item.arguments) } : [],
      ),
    }),
    began: (id: string) => print({ type: 'thread.started', thread_id: id }),
    said: (words: string) => print({ type: 'item.completed', item: { type: 'agent_message', text: words } }),
    used({ name, input, call_id }: any, output: string, isError: boolean) {
      const item = input.cmd
        ? {
            type: 'command_execution',
            command: input.cmd,
            aggregated_output: output,
            exit_code: Number(isError),
          }
        : { type: 'mcp_tool_call', tool: name, arguments: input, result: { content: [{ text: output }] } };
      print({ type: 'item.started', item: { ...item, status: 'in_progress' } });
      print({ type: 'item.completed', item: { ...item, status: isError ? 'failed' : 'completed' } });
      return { type: 'function_call_output', call_id, output };
    },
    finished: () => print({ type: 'turn.completed' }),
    failed: (status: number, why: string) =>
      print({
        type: 'turn.failed',
        error: { message: `unexpected status ${status} Failed: ${why}, url: ${url}` },
      }),
  };
}

const program = argv[2] === 'exec' ? codex() : claude();

async function use({ name, input }: any): Promise<[string, boolean]> {
  if (name === 'Bash' || name === 'exec_command') {
    const { stdout, stderr, status } = spawnSync('sh', ['-c', input.command ?? input.cmd], {
      encoding: 'utf8',
    });
    return [stdout + stderr, status !== 0];
  }
  const params = { name: name.replace('mcp__vigil__', ''), arguments: input };
  const reply = await post(program.mcp.url, program.mcp.key, {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params,
  });
  const { result } = JSON.parse(/\{.*/.exec(await reply.text())![0]);
  return [result.content[0].text, result.isError === true];
}

const id = program.resumeId ?? randomUUID();
const file = `${program.folder}/${id}.json`;
const history = program.resumeId ? JSON.parse(read(file)) : [];
const skills = existsSync(`${program.folder}/skills`) ? readdirSync(`${program.folder}/skills`) : [];
history.push({ role: 'user', content: await text(process.stdin) });
program.began(id);

for (let isDone = false; !isDone;) {
  writeFileSync(file, JSON.stringify(history));
  const response = await program.ask(
    [program.instructions, ...skills.map((name) => `- ${name}: a skill`)].join('\n'),
    history,
  );
  const reply: any = await response.json();
  if (!response.ok) {
    program.failed(response.status, reply.error.message);
    process.exit(1);
  }
  const { items, words, calls } = program.understand(reply);
  history.push(...items);
  if (words) program.said(words);
  for (const call of calls) history.push(program.used(call, ...(await use(call))));
  isDone = calls.length === 0;
}
writeFileSync(file, JSON.stringify(history));
program.finished();
