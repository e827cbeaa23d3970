// Connects to every server in Cline's settings, with the code that Cline's command line uses for that.
import { createDefaultMcpServerClientFactory, resolveMcpServerRegistrations } from "@cline/core";

const createClient = createDefaultMcpServerClientFactory();
for (const server of resolveMcpServerRegistrations().filter((server) => !server.disabled)) {
  try {
    const client = await createClient(server);
    await client.connect();
    console.log(server.name, "has", (await client.listTools()).length, "tools");
    await client.disconnect();
  } catch (error) {
    console.log(server.name, "failed:", error.message);
  }
}
process.exit();
