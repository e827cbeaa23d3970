// Starts every MCP server as the editor's own Start button does, again and again, since the editor finds them one file at a time.
const vscode = require("vscode");

const startAll = () => vscode.commands.executeCommand("workbench.mcp.startServer", "*", { autoTrustChanges: true });

exports.activate = () => void setInterval(() => startAll().then(undefined, console.error), 2000);
