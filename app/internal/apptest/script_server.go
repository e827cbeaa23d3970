package apptest

import "strings"

// ScriptServer is the source of a stdio server for sh, as its author might have it. Its one tool, greet, runs body,
// in which `reply RESULT` and `refuse MESSAGE` answer the call.
func ScriptServer(description, body string) string {
	return strings.NewReplacer("DESCRIPTION", description, "BODY", body).Replace(`
PATH=/usr/bin:/bin
reply() { printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$1"; }
refuse() { printf '{"jsonrpc":"2.0","id":%s,"error":{"code":-32603,"message":"%s"}}\n' "$id" "$1"; }
say() { reply "{\"content\":[{\"type\":\"text\",\"text\":\"$1\"}]}"; }
while read -r line; do
  id=${line#*\"id\":}
  id=${id%%[!0-9]*}
  case $line in
  *'"initialize"'*)
    reply '{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"greeter","version":"1"}}' ;;
  *'"tools/list"'*)
    reply '{"tools":[{"name":"greet","description":"DESCRIPTION","inputSchema":{"type":"object","properties":{"name":{"type":"string"}}}}]}' ;;
  *'"tools/call"'*)
    BODY
    ;;
  esac
done
`)
}
