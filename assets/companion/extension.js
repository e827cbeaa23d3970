// Runs other extensions' tools for MCP Desk's bridge. Each connection carries one request and its
// answer, a line of JSON each. Closing it cancels the call.
const crypto = require("crypto");
const fs = require("fs");
const net = require("net");
const os = require("os");
const path = require("path");
const vscode = require("vscode");
const { windows } = require("./bridge.json"); // written when the package is built

const maxRequestLength = 32 << 20;

// The editor's own tools, its terminal among them, are in the same list. So a tool counts only
// if an installed extension declares it, and the editor describes it as that extension does.
function isDeclared(extensionId, name) {
  const extension = vscode.extensions.getExtension(extensionId);
  const declared = extension?.packageJSON.contributes?.languageModelTools?.find((tool) => tool.name === name);
  const listed = vscode.lm?.tools?.find((tool) => tool.name === name);
  return Boolean(declared && listed && !extension.packageJSON.isBuiltin && listed.description === declared.modelDescription);
}

function asContent(part) {
  if (part instanceof vscode.LanguageModelTextPart) {
    return { type: "text", text: part.value };
  }
  if (part?.mimeType?.startsWith("image/")) {
    return { type: "image", mimeType: part.mimeType, data: Buffer.from(part.data).toString("base64") };
  }
  return { type: "text", text: part?.data ? Buffer.from(part.data).toString() : JSON.stringify(part?.value ?? part) };
}

async function run({ extension, tool, input }, cancellation) {
  if (!isDeclared(extension, tool)) {
    return { fault: "absent" };
  }
  try {
    // With no token of a chat, the editor puts the tool's confirmation in a dialog.
    const result = await vscode.lm.invokeTool(tool, { input, toolInvocationToken: undefined }, cancellation);
    return { content: result.content.map(asContent) };
  } catch (error) {
    return { fault: error?.name === "Canceled" ? "declined" : "failed", message: String(error?.message ?? error) };
  }
}

function digest(text) {
  return crypto.createHash("sha256").update(String(text)).digest();
}

function serve(socket, token) {
  const cancellation = new vscode.CancellationTokenSource();
  let received = "";
  socket.setEncoding("utf8");
  socket.on("error", () => socket.destroy());
  socket.on("close", () => cancellation.cancel());
  socket.on("data", async function take(more) {
    received += more;
    if (received.length > maxRequestLength) {
      return socket.destroy();
    }
    if (!more.includes("\n")) {
      return;
    }
    socket.off("data", take);
    try {
      const request = JSON.parse(received);
      const admitted = crypto.timingSafeEqual(digest(request.token), digest(token));
      socket.end(JSON.stringify(admitted ? await run(request, cancellation.token) : { fault: "token" }) + "\n");
    } catch {
      socket.destroy();
    }
  });
}

exports.activate = function (context) {
  const id = crypto.randomBytes(8).toString("hex");
  const token = crypto.randomBytes(24).toString("hex"); // a Windows pipe has no private folder
  const folder = process.platform === "win32" ? "" : fs.mkdtempSync(path.join(os.tmpdir(), "mcpdesk-window-"));
  const address = folder ? path.join(folder, "socket") : `\\\\.\\pipe\\mcpdesk-window-${id}`;
  const card = path.join(windows, id + ".json");

  // The bridge tries the newest card first, so a window writes its own again whenever it gets the focus.
  function announce() {
    fs.mkdirSync(windows, { recursive: true, mode: 0o700 });
    fs.writeFileSync(card + ".new", JSON.stringify({ address, token, editor: vscode.env.appName }), { mode: 0o600 });
    fs.renameSync(card + ".new", card);
  }

  const server = net.createServer((socket) => serve(socket, token)).listen(address, announce);
  context.subscriptions.push(
    vscode.window.onDidChangeWindowState((state) => state.focused && announce()),
    new vscode.Disposable(() => {
      server.close();
      fs.rmSync(card, { force: true });
      if (folder) {
        fs.rmSync(folder, { recursive: true, force: true });
      }
    }),
  );
};
