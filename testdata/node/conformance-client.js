// The client that the conformance suite runs for each scenario. It only types commands, as a user would: mcpdesk does the rest.
import { spawnSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";

const url = process.argv.at(-1);
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const revision = process.env.MCP_CONFORMANCE_PROTOCOL_VERSION === "2026-07-28" ? ["--modern"] : [];

// The suite's authorization server redirects at once, so curl is browser enough.
const env = { ...process.env, MCPDESK_HOME: mkdtempSync(join(process.env.HOME, "desk")), BROWSER: "curl --silent --location" };

function mcpdesk(args, input = "") {
  const { status, stdout } = spawnSync(process.env.MCPDESK, args, { env, input, encoding: "utf8", stdio: ["pipe", "pipe", "inherit"] });
  return { status, stdout };
}

function call(tool, values) {
  return mcpdesk(["call", url, tool, JSON.stringify(values), "--answer", "{}", "--yes", "--timeout", "20s", ...revision]).status;
}

function login() {
  if (context.client_id) {
    return mcpdesk(["login", url, "--client-id", context.client_id, "--client-secret", "-"], context.client_secret).status;
  }
  if (scenario === "auth/basic-cimd") {
    return mcpdesk(["login", url, "--client-id", "https://conformance-test.local/client-metadata.json"]).status;
  }
  return mcpdesk(["login", url]).status;
}

function exampleFor(schema) {
  const examples = { number: 1, integer: 1, boolean: true, string: "text" };
  return Object.fromEntries((schema?.required ?? []).map((name) => [name, examples[schema.properties[name].type]]));
}

// Every tool is tried, also those that a client must refuse, so the exit status of a call is left to the suite's own checks.
function callEveryTool() {
  const { tools } = JSON.parse(mcpdesk(["tools", url, "--json", ...revision]).stdout);
  const calls = context.toolCalls ?? tools.map((tool) => ({ name: tool.name, arguments: exampleFor(tool.inputSchema) }));
  for (const each of calls) {
    call(each.name, each.arguments);
  }
}

if (scenario.startsWith("auth/")) {
  process.exitCode = login() || call("test-tool", {});
} else {
  callEveryTool();
}
