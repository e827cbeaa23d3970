// The server's peer: run_query over ten tickets, on the official TypeScript SDK.
//   node server.js [PORT]    over HTTP with a port, and otherwise over stdio
import {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';
import {z} from 'zod';

const tickets = Array.from({length: 10}, (_, i) => ({
  id: `TCK-${1010 - i}`, subject: 'The printer on the third floor is offline', status: 'open',
  requester_email: 'ada@example.com', attribution: 'customer', created_at: new Date().toISOString(),
}));

const server = new McpServer({name: 'peer', version: '1.0.0'});
server.registerTool('run_query', {
  description: 'Reads tickets.',
  inputSchema: {schema: z.string(), filter: z.record(z.string(), z.string()).optional(), limit: z.number().int().optional()},
}, ({schema, filter = {}, limit = 10}) => {
  const rows = tickets.filter(ticket => Object.entries(filter).every(([key, value]) => ticket[key] === value)).slice(0, limit);
  const result = {ok: true, next: 'These are all the matching rows.', schema, count: rows.length, rows};
  return {content: [{type: 'text', text: JSON.stringify(result)}], structuredContent: result};
});

const port = process.argv[2];
if (port) {
  const {StreamableHTTPServerTransport} = await import('@modelcontextprotocol/sdk/server/streamableHttp.js');
  const {createServer} = await import('node:http');
  const transport = new StreamableHTTPServerTransport({sessionIdGenerator: () => crypto.randomUUID(), enableJsonResponse: true});
  await server.connect(transport);
  createServer((request, response) => transport.handleRequest(request, response)).listen(port, '127.0.0.1', () => console.log('listening'));
} else {
  const {StdioServerTransport} = await import('@modelcontextprotocol/sdk/server/stdio.js');
  await server.connect(new StdioServerTransport());
}
