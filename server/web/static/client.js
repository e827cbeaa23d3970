// The browser client learns the server as any MCP client does: by asking it.
import { make } from "./dom.js";
import { request } from "./mcp.js";
import { runner, runs } from "./runner.js";

for (const form of document.querySelectorAll("form[data-call]")) runs(form, form.dataset.call, form.parentElement.querySelector("output"));

const connection = document.getElementById("connection");
try {
  const { tools } = await request("tools/list", {});
  const choice = document.getElementById("tool");
  const draw = () => {
    const tool = tools.find(({ name }) => name === choice.value);
    document.getElementById("description").textContent = tool.description;
    document.getElementById("runner").replaceChildren(...runner(tool.name, tool.inputSchema));
  };
  choice.append(...tools.map(({ name }) => make("option", { selected: name === "describe_server" }, name)));
  choice.addEventListener("change", draw);
  draw();
  connection.textContent = `Connected to ${location.origin}/mcp, which lists ${tools.length} tools.`;
} catch (error) {
  connection.textContent = error.message;
}
