// An ACP agent written to the wire, without the library. Its one argument is a JSON plan of what to do.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const plan = JSON.parse(process.argv[2]);
const { HOME, VIGIL_TICKET_ID, VIGIL_RUN_ID, VIGIL_URL, VIGIL_TOKEN, VIGIL_SKILLS } = process.env;
const answers = new Map();
const cancelled = Promise.withResolvers();
let session;

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const update = (sessionUpdate, fields) =>
  send({ method: 'session/update', params: { sessionId: session.id, update: { sessionUpdate, ...fields } } });
const say = (text) => update('agent_message_chunk', { content: { type: 'text', text } });
const tellTotal = () =>
  update('usage_update', {
    used: 1,
    size: 9,
    cost: { amount: session.total, currency: plan.currency ?? 'USD' },
  });
const fail = (code, message) => Object.assign(new Error(message), { code });

function ask(method, params) {
  const id = `ask-${answers.size}`;
  send({ id, method, params: { sessionId: session.id, ...params } });
  return new Promise((resolve) => answers.set(id, resolve));
}

async function callTool(name, input) {
  const [server] = session.mcpServers;
  const byName = (pairs) => Object.fromEntries(pairs.map((each) => [each.name, each.value]));
  const body = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name, arguments: input },
  });
  update('tool_call', { toolCallId: name, title: name, rawInput: input });
  if (server.type === 'http') {
    const accept = 'application/json, text/event-stream';
    const headers = { ...byName(server.headers), accept, 'content-type': 'application/json' };
    return (await fetch(server.url, { method: 'POST', headers, body })).text();
  }
  const child = spawn(server.command, server.args, { env: byName(server.env), stdio: ['pipe', 'pipe', 2] });
  child.stdin.end(`${body}\n`);
  return once(child.stdout, 'data');
}

const steps = {
  say,
  close: () => callTool('tickets_update', { id: VIGIL_TICKET_ID, status: 'done' }),
  echoPrompt: (_, prompt) => say(`${prompt[0].text}\n`),
  readSkill: (name) => say(readFileSync(`${VIGIL_SKILLS}/${name}/SKILL.md`, 'utf8')),
  countTurn: () => say(`Turn ${++session.turns} of this session.\n`),
  spend(amount) {
    session.total += amount;
    tellTotal();
  },
  async callModel(model) {
    const body = JSON.stringify({ model, max_tokens: 100, messages: [{ role: 'user', content: 'Hello.' }] });
    const headers = { 'x-api-key': VIGIL_TOKEN, 'content-type': 'application/json' };
    await (await fetch(`${VIGIL_URL}/api/gateway/v1/messages`, { method: 'POST', headers, body })).text();
  },
  ask: async ([method, params]) => say(`${JSON.stringify(await ask(method, params))}\n`),
  awaitCancel: () => cancelled.promise.then(() => (plan.stopReason = 'cancelled')),
  hang: () => new Promise(() => setInterval(() => {}, 1_000)),
  exit(code) {
    console.error('Out of memory.');
    process.exit(code);
  },
};

const methods = {
  initialize: () => ({ protocolVersion: plan.version ?? 1, agentCapabilities: plan.capabilities ?? {} }),
  'session/new'({ mcpServers }) {
    if (plan.needsSignIn) throw fail(-32000, 'Authentication required');
    if (plan.refusesMcp && mcpServers.length > 0)
      throw fail(-32603, 'Per-session MCP servers are unsupported');
    session = { id: VIGIL_RUN_ID, turns: 0, total: 0, mcpServers };
    return { sessionId: session.id };
  },
  'session/load'({ sessionId, mcpServers }) {
    if (!existsSync(`${HOME}/${sessionId}`)) throw fail(-32002, 'No such session');
    session = { ...JSON.parse(readFileSync(`${HOME}/${sessionId}`, 'utf8')), mcpServers };
    say('A replay of earlier turns.\n');
    if (plan.restatesTotal) tellTotal();
    return {};
  },
  'session/resume': (params) => methods['session/load'](params),
  'session/cancel': cancelled.resolve,
  async 'session/prompt'({ prompt }) {
    for (const [name, given] of plan.steps ?? []) await steps[name](given, prompt);
    if (!plan.forgets) writeFileSync(`${HOME}/${session.id}`, JSON.stringify({ ...session, mcpServers: [] }));
    return { stopReason: plan.stopReason ?? 'end_turn', usage: plan.usage };
  },
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params, result, error } = JSON.parse(line);
  if (method === undefined) return answers.get(id)?.(result ?? { code: error.code });
  return Promise.try(methods[method], params).then(
    (reply) => id !== undefined && send({ id, result: reply }),
    ({ code = -32603, message }) => send({ id, error: { code, message } }),
  );
});
