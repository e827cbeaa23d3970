// signedIn gives the header with which a request may use the viewer's sign-in.
export const signedIn = () => ({ "X-Csrf-Token": document.querySelector("meta[name=token]").content });

// The server makes these calls once for each idempotency key, so they are safe to send again.
const repeatableTools = ["create_ticket", "add_comment", "close_ticket"];

const sendAgain = "What you typed is kept. Try again: it will not be saved twice.";
const lookFirst = "What you typed is kept. It may have gone through, so check that before you try again.";

export async function post(path, body, headers, advice = lookFirst) {
  let response;
  try {
    response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json", Accept: "application/json", ...headers },
      body: JSON.stringify(body),
    });
  } catch {
    throw new Error(`No answer came from the server. ${advice}`);
  }
  try {
    return await response.json();
  } catch {
    throw new Error(`The server answered HTTP ${response.status}, and not in JSON. ${advice}`);
  }
}

// request speaks the 2026 revision, in which each message stands alone and no session is kept.
export async function request(method, params, headers, advice = "Try again.") {
  const version = "2026-07-28";
  const _meta = {
    ...params._meta,
    "io.modelcontextprotocol/protocolVersion": version,
    "io.modelcontextprotocol/clientInfo": { name: "mcp-ticket-demo pages", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  headers = { ...headers, "Mcp-Protocol-Version": version, "Mcp-Method": method };
  if (params.name) headers["Mcp-Name"] = params.name;
  const reply = await post("/mcp", { jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } }, headers, advice);
  if (reply.error) throw new Error(reply.error.message);
  return reply.result;
}

// A form keeps its idempotency key until a call succeeds.
const idempotencyKeys = new WeakMap();

// randomUUID would do, but a page served over plain HTTP does not have it.
const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// callTool calls a tool on behalf of a form, and returns the tool's result.
export async function callTool(form, name, args, headers) {
  if (!idempotencyKeys.has(form)) idempotencyKeys.set(form, randomKey());
  const params = { name, arguments: args, _meta: { "mcpdesk/idempotencyKey": idempotencyKeys.get(form) } };
  const advice = repeatableTools.includes(name) ? sendAgain : lookFirst;
  const { structuredContent: result } = await request("tools/call", params, headers, advice);
  if (result.ok) idempotencyKeys.delete(form);
  return result;
}
