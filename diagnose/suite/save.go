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

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
)

// Call is a tool's call that has been made, to be kept as a step.
type Call struct {
	Tool      client.Tool
	Arguments json.RawMessage
	Answer    json.RawMessage // that was given to its question
	Result    client.Result
	// ServerName, or else Server, is what a new suite is for.
	ServerName string
	Server     ideconfig.Server
	// Hide masks the server's secrets. What it would change is not saved.
	Hide func(string) string
}

// WithStep returns a suite's text, which may be empty, with the call as its last step. Every other byte stays.
// It also returns the variables that it wrote in place of secrets.
func WithStep(path, text string, call Call) (string, *Secrets, error) {
	before, from, err := readSource(path, text)
	if err != nil {
		return "", nil, err
	}
	secrets := newSecrets(text, call.Hide)
	var server string
	if from.root == nil {
		server = call.serverValue(filepath.Dir(path), secrets)
	}
	name := call.Tool.Name
	for n := 2; slices.ContainsFunc(before.Steps, func(s fileStep) bool { return cmp.Or(s.Name, s.Tool) == name }); n++ {
		name = fmt.Sprintf("%s-%d", call.Tool.Name, n)
	}
	lines, added := slices.Collect(strings.Lines(text)), call.stepLines(name, secrets)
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
	if server != "" {
		added = slices.Insert(added, 0, "server: "+server)
	}
	newline := map[bool]string{true: "\r\n", false: "\n"}[strings.Contains(text, "\r\n")]
	if end > 0 && !strings.HasSuffix(lines[end-1], "\n") {
		added = slices.Insert(added, 0, "")
	}
	grown := strings.Join(slices.Insert(lines, end, strings.Join(added, newline)+newline), "")
	if after, _, err := readSource(path, grown); err != nil || len(after.Steps) != len(before.Steps)+1 || !reflect.DeepEqual(after.Steps[:len(before.Steps)], append([]fileStep{}, before.Steps...)) {
		return "", nil, from.mistake(start+1, "no step can be added without changing this list: give each step a dash, and end the last with a plain line")
	}
	return grown, secrets, nil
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
func (c Call) stepLines(name string, secrets *Secrets) []string {
	lines := []string{"- name: " + encode(name), "  tool: " + encode(c.Tool.Name)}
	if arguments, _ := decode(c.Arguments).(map[string]any); len(arguments) > 0 {
		lines = append(lines, "  arguments: "+encode(secrets.inValue("", arguments)))
	}
	if c.Answer != nil {
		lines = append(lines, "  answer: "+encode(secrets.inValue("", decode(c.Answer))))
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
	if said := encode(value); !c.Tool.ReadOnly || len(said) > longest || c.Hide(said) != said {
		return lines
	}
	// Nobody could set a variable for a secret that the server makes.
	inResult := newSecrets("", c.Hide)
	if expected := inResult.inValue("", value); len(inResult.variables) == 0 {
		lines = append(lines, "  expect:", "    - path: "+where, "      equals: "+encode(expected))
	}
	return lines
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

// savedServer is the server of a new suite.
type savedServer struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Cwd     string            `json:"cwd,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	SSE     bool              `json:"sse,omitempty"`
}

func (c Call) serverValue(suiteFolder string, secrets *Secrets) string {
	if c.ServerName != "" {
		return encode(c.ServerName)
	}
	if c.Server.Command == "" {
		return encode(savedServer{URL: secrets.inURL(c.Server.URL), SSE: c.Server.SSE, Headers: secrets.inTable(c.Server.Headers)})
	}
	server := savedServer{Command: c.Server.Command, Args: secrets.inArgs(c.Server.Args), Env: secrets.inTable(c.Server.Env)}
	if folder := workingFolder(suiteFolder); folder != "." {
		server.Cwd = folder
	}
	return encode(server)
}
