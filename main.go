// MCP Desk gets an MCP server working in a person's editors, and proves it.
package main

import (
	"os"

	"mcpdesk/app/cli"
)

func main() { os.Exit(cli.Main(window)) }
