// Drives the ticket server with the official TypeScript SDK, and fails at the first surprise.
//   node client.js stdio COMMAND ARG... | http URL | sse URL
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [kind, target, ...args] = process.argv.slice(2);
const options = { requestInit: { headers: { Authorization: `Basic ${btoa("demo:demo")}` } } };
const transports = {
  stdio: () => new StdioClientTransport({ command: target, args, env: { ...process.env, MCP_USERNAME: "demo", MCP_PASSWORD: "demo" } }),
  http: () => new StreamableHTTPClientTransport(new URL(target), options),
  sse: () => new SSEClientTransport(new URL(target), options),
};

const client = new Client({ name: "typescript-sdk", version: "1" });
const notifications = new EventEmitter();
client.fallbackNotificationHandler = async ({ method, params }) => notifications.emit(method, params);
const hear = async (name) => (await once(notifications, `notifications/${name}`, { signal: AbortSignal.timeout(30_000) }))[0];
// Once it has listed the tools, the SDK holds every result to its outputSchema.
const call = async (name, values, more) => (await client.callTool({ name, arguments: values }, undefined, more)).structuredContent;

await client.connect(transports[kind]());
assert.match(client.getInstructions(), /describe_server/);
await client.ping();
assert.equal((await client.listTools()).tools.length, 19);
assert.equal((await client.listPrompts()).prompts.length, 5);
assert.equal((await call("describe_server", {})).you.principal, "user:demo");
assert.equal((await call("run_query", { schema: "nothing" })).ok, false);

const { ticket } = await call("create_ticket", { subject: "From the SDK", body: "Hello" });
const uri = `ticket://${ticket.id}`;
assert.match((await client.readResource({ uri })).contents[0].text, /From the SDK/);
const { completion } = await client.complete({ ref: { type: "ref/resource", uri: "ticket://{id}" }, argument: { name: "id", value: ticket.id } });
assert.deepEqual(completion.values, [ticket.id]);

await client.subscribeResource({ uri });
const [updated] = await Promise.all([hear("resources/updated"), call("close_ticket", { ticket_id: ticket.id })]);
assert.equal(updated.uri, uri);
await Promise.all([hear("tools/list_changed"), call("update_settings", { authMode: "all", events: ["logs"] })]);

await client.setLoggingLevel("warning");
const line = hear("message");
await call("push_log", { message: "quiet" });
await call("push_log", { message: "loud", level: "error" });
assert.equal((await line).data.message, "loud");

const stop = new AbortController();
await assert.rejects(call("generate_traffic", { rounds: 200 }, { signal: stop.signal, onprogress: () => stop.abort() }), /abort/i);
let errors;
do {
  errors = await call("run_query", { schema: "errors", filter: { tool: "generate_traffic" } });
} while (errors.count === 0);
assert.match(errors.rows[0].detail, /Cancelled after/);

await client.close();
