// An MCP server behind a real authorization server, which rotates refresh tokens and ends a grant when one is used twice.
// It prints its address. Under /test/ it can be steered and asked what it has seen.
import { once } from "node:events";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import Provider from "oidc-provider";

async function listen() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return [server, `http://127.0.0.1:${server.address().port}`];
}

const [authorizationServer, issuer] = await listen();
const [resourceServer, origin] = await listen();
const resource = `${origin}/mcp`;

const seen = { refreshes: 0, overlaps: 0, reuses: 0, revocations: 0, held: 0, clients: [], tokens: [] };
const steering = { lifetime: 3600, hold: "" };

const provider = new Provider(issuer, {
  scopes: ["openid", "offline_access", "notes"],
  cookies: { keys: ["only for this test"] },
  ttl: { AccessToken: () => steering.lifetime, RefreshToken: 3600, Grant: 3600, Session: 3600, Interaction: 600 },
  features: {
    registration: { enabled: true },
    revocation: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_context, asked) => ({ scope: "notes", audience: asked, accessTokenFormat: "opaque" }),
    },
  },
});

const accessTokens = [];
provider.on("access_token.saved", (token) => accessTokens.push(token));
provider.on("grant.error", (_context, error) => (seen.reuses += /already used/.test(error.error_detail) ? 1 : 0));

// The token endpoint is slow enough for two refreshes to meet, and can hold one until its client has gone.
let underWay = 0;
provider.use(async (context, next) => {
  if (context.path !== "/token") {
    seen.revocations += context.path === "/token/revocation" ? 1 : 0;
    return next();
  }
  const hold = steering.hold;
  steering.hold = "";
  seen.overlaps += underWay++ > 0 ? 1 : 0;
  await new Promise((resolve) => setTimeout(resolve, 30));
  if (hold !== "before") {
    await next();
    seen.refreshes += context.oidc.params.grant_type === "refresh_token" && context.status === 200 ? 1 : 0;
    seen.tokens.push(...[context.body.access_token, context.body.refresh_token].filter(Boolean));
  }
  underWay--;
  if (hold) {
    seen.held++;
    context.req.resume();
    await once(context.res, "close");
  }
});
authorizationServer.on("request", provider.callback());

const commands = {
  seen() {},
  expire: () => Promise.all(accessTokens.map((token) => token.destroy())),
  revoke: () => Promise.all(accessTokens.map((token) => provider.Grant.adapter.destroy(token.grantId))).then(commands.expire),
  lifetime: (seconds) => (steering.lifetime = Number(seconds)),
  hold: (when) => (steering.hold = when),
};

async function serveMCP(request, response) {
  const token = await provider.AccessToken.find(request.headers.authorization?.replace("Bearer ", ""));
  if (token?.aud !== resource) {
    response.writeHead(401, { "WWW-Authenticate": `Bearer resource_metadata="${origin}/metadata", scope="notes"` }).end();
    return;
  }
  if (request.method !== "POST") {
    response.writeHead(405).end();
    return;
  }
  const server = new McpServer({ name: "notes", version: "1" });
  server.registerTool("whoami", { annotations: { readOnlyHint: true } }, () => ({ content: [{ type: "text", text: `you are ${token.accountId}` }] }));
  const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  await transport.handleRequest(request, response);
  seen.clients.push(...[server.server.getClientVersion()?.name].filter(Boolean));
}

resourceServer.on("request", async (request, response) => {
  const [, first, command, argument] = request.url.split("/");
  if (first === "mcp") {
    return serveMCP(request, response);
  }
  if (first === "test") {
    await commands[command](argument);
  }
  response.setHeader("Content-Type", "application/json");
  response.end(JSON.stringify(first === "test" ? seen : { resource, authorization_servers: [issuer] }));
});

console.log(origin);
