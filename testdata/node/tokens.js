// Reads the output of `mcpdesk tools --json`, and prints each tool's estimate beside the counts of two real tokenizers.
import { readFileSync } from "node:fs";
import { countTokens as cl100k } from "gpt-tokenizer/encoding/cl100k_base";
import { countTokens as o200k } from "gpt-tokenizer/encoding/o200k_base";

const counts = JSON.parse(readFileSync(0, "utf8")).tools.map(({ name, description, inputSchema, tokens }) => {
  const given = JSON.stringify({ name, description, inputSchema });
  return { name, estimate: tokens, o200k: o200k(given), cl100k: cl100k(given) };
});
console.log(JSON.stringify(counts));
