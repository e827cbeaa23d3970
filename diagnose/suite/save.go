package suite

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
)

// Call is a tool's call that has been made, to be kept as a step.
type Call struct {
	Tool      probe.Listing
	Arguments json.RawMessage
	Answer    json.RawMessage // that was given to its question
	Result    probe.Result
	// ServerName, or else Server, is what a new suite is for.
	ServerName string
	Server     ideconfig.Server
	// Hide masks the server's secrets. What it would change is not saved.
	Hide func(string) string
}

// WithStep returns a suite's text, which may be empty, with the call as its last step. Every other byte stays.
func WithStep(path, text string, call Call) (string, error) {
	before, from, err := readSource(path, text)
	if err != nil {
		return "", err
	}
	name := call.Tool.Name
	for n := 2; slices.ContainsFunc(before.Steps, func(s fileStep) bool { return cmp.Or(s.Name, s.Tool) == name }); n++ {
		name = fmt.Sprintf("%s-%d", call.Tool.Name, n)
	}
	lines, added := slices.Collect(strings.Lines(text)), call.stepLines(name)
	end, indent := len(lines), "  "
	start := slices.IndexFunc(lines, regexp.MustCompile(`^\x{feff}?steps\s*:`).MatchString)
	if start >= 0 {
		end, indent = endOfList(lines, start)
	}
	for i := range added {
		added[i] = indent + added[i]
	}
	if start < 0 {
		added = slices.Insert(added, 0, "steps:")
	}
	if from.root == nil {
		added = slices.Insert(added, 0, "server: "+call.serverValue(filepath.Dir(path)))
	}
	newline := map[bool]string{true: "\r\n", false: "\n"}[strings.Contains(text, "\r\n")]
	if end > 0 && !strings.HasSuffix(lines[end-1], "\n") {
		added = slices.Insert(added, 0, "")
	}
	grown := strings.Join(slices.Insert(lines, end, strings.Join(added, newline)+newline), "")
	if after, _, err := readSource(path, grown); err != nil || len(after.Steps) != len(before.Steps)+1 || !reflect.DeepEqual(after.Steps[:len(before.Steps)], append([]fileStep{}, before.Steps...)) {
		return "", from.mistake(start+1, "no step can be added without changing this list: give each step a dash, and end the last with a plain line")
	}
	return grown, nil
}

var listItem = regexp.MustCompile(`^( *)-(?:\s|$)`)

// endOfList is the line after the last that belongs to the list under a top-level key, and the indent of its items.
func endOfList(lines []string, key int) (end int, indent string) {
	end, indent = key+1, "  "
	for i, first := key+1, true; i < len(lines); i++ {
		item := listItem.FindStringSubmatch(lines[i])
		if strings.TrimSpace(lines[i]) == "" || lines[i][0] == '#' {
			continue
		} else if lines[i][0] != ' ' && item == nil {
			break
		}
		if end = i + 1; first && item != nil {
			indent, first = item[1], false
		}
	}
	return end, indent
}

// stepLines writes values as JSON, which YAML reads as it is.
func (c Call) stepLines(name string) []string {
	lines := []string{"- name: " + encode(name), "  tool: " + encode(c.Tool.Name)}
	if arguments, _ := decode(c.Arguments).(map[string]any); len(arguments) > 0 {
		lines = append(lines, "  arguments: "+encode(c.asWritten("", arguments)))
	}
	if c.Answer != nil {
		lines = append(lines, "  answer: "+encode(c.asWritten("", decode(c.Answer))))
	}
	if c.Result.IsError {
		return append(lines, "  error: true")
	}
	// Only a tool that changes nothing is likely to say the same again.
	const longest = 2000
	where, value := "text", any(c.Result.Text())
	if c.Result.JSON() != nil {
		where, value = "json", decode(c.Result.JSON())
	}
	if said := encode(value); c.Tool.ReadOnly && len(said) <= longest && c.Hide(said) == said {
		lines = append(lines, "  expect:", "    - path: "+where, "      equals: "+encode(c.asWritten("", value)))
	}
	return lines
}

var notInName = regexp.MustCompile(`\W+`)

// asWritten puts a variable in place of a secret, and keeps text that looks like a variable from being one.
func (c Call) asWritten(key string, value any) any {
	switch value := value.(type) {
	case string:
		if ideconfig.IsSecretName(key) || c.Hide(value) != value {
			return "${" + strings.ToUpper(notInName.ReplaceAllString(cmp.Or(key, "secret"), "_")) + "}"
		}
		return variablePattern.ReplaceAllString(value, "$$$0")
	case map[string]any:
		for name, inner := range value {
			value[name] = c.asWritten(name, inner)
		}
	case []any:
		for i, item := range value {
			value[i] = c.asWritten(key, item)
		}
	}
	return value
}

// workingFolder is where the call was made, as seen from the suite's folder, so that the suite runs in any checkout.
func workingFolder(suiteFolder string) string {
	here, _ := os.Getwd() // with none, the suite's own will do
	suiteFolder, _ = filepath.Abs(suiteFolder)
	if relative, err := filepath.Rel(suiteFolder, here); err == nil {
		return filepath.ToSlash(relative)
	}
	return here // it is on another drive
}

func (c Call) serverValue(suiteFolder string) string {
	if c.ServerName != "" {
		return encode(c.ServerName)
	}
	server := map[string]any{"url": c.asWritten("server_url", c.Server.URL), "sse": c.Server.SSE}
	key, table := "headers", c.Server.Headers
	if c.Server.Command != "" {
		args := []any{}
		for i, arg := range c.Server.Args {
			args = append(args, c.asWritten(map[bool]string{true: "server_secret", false: "server_arg"}[i > 0 && ideconfig.IsSecretName(c.Server.Args[i-1])], arg))
		}
		server, key, table = map[string]any{"command": c.Server.Command, "args": args}, "env", c.Server.Env
		if folder := workingFolder(suiteFolder); folder != "." {
			server["cwd"] = folder
		}
	}
	if len(table) > 0 {
		values := map[string]any{}
		for name, value := range table {
			values[name] = Call{Hide: ideconfig.MaskText}.asWritten(name, value) // Hide masks every one of these
		}
		server[key] = values
	}
	return encode(server)
}
