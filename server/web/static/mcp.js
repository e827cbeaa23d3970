// signedIn gives the header with which a request may use the viewer's sign-in.
export const signedIn = () => ({ "X-Csrf-Token": document.querySelector("meta[name=token]").content });

export async function post(path, body, headers) {
  let response;
  try {
    response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json", Accept: "application/json", ...headers },
      body: JSON.stringify(body),
    });
  } catch {
    throw new Error("The server cannot be reached. What you typed is kept: try again.");
  }
  try {
    return await response.json();
  } catch {
    throw new Error(`The server answered HTTP ${response.status}, and not in JSON. Try again.`);
  }
}

// request speaks the 2026 revision, in which each message stands alone and no session is kept.
export async function request(method, params, headers) {
  const version = "2026-07-28";
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": version,
    "io.modelcontextprotocol/clientInfo": { name: "mcp-ticket-demo pages", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  headers = { ...headers, "Mcp-Protocol-Version": version, "Mcp-Method": method, ...(params.name && { "Mcp-Name": params.name }) };
  const reply = await post("/mcp", { jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } }, headers);
  if (reply.error) throw new Error(reply.error.message);
  return reply.result;
}

export const callTool = async (name, args, headers) => (await request("tools/call", { name, arguments: args }, headers)).structuredContent;
