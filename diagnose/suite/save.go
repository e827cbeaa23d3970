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
	before, src, err := readSource(path, text)
	if err != nil {
		return "", nil, err
	}
	secrets := newSecrets(text, call.Hide)
	lines := slices.Collect(strings.Lines(text))
	list := findStepList(lines)

	var added []string
	if src.root == nil {
		added = append(added, "server: "+call.serverValue(filepath.Dir(path), secrets))
	}
	if list.keyLine == 0 {
		added = append(added, "steps:")
	}
	for _, line := range call.stepLines(unusedName(call.Tool.Name, before.Steps), secrets) {
		added = append(added, list.indent+line)
	}
	edited := insertLines(lines, list.end, added, newlineOf(text))

	after, _, err := readSource(path, edited)
	if err != nil || !isOneStepLonger(after.Steps, before.Steps) {
		return "", nil, src.mistake(list.keyLine,
			"no step can be added without changing this list: give each step a dash, and end the last with a plain line")
	}
	return edited, secrets, nil
}

func unusedName(tool string, steps []fileStep) string {
	isTaken := map[string]bool{}
	for _, step := range steps {
		isTaken[cmp.Or(step.Name, step.Tool)] = true
	}
	name := tool
	for n := 2; isTaken[name]; n++ {
		name = fmt.Sprintf("%s-%d", tool, n)
	}
	return name
}

func isOneStepLonger(after, before []fileStep) bool {
	isSame := func(a, b fileStep) bool { return reflect.DeepEqual(a, b) }
	return len(after) == len(before)+1 && slices.EqualFunc(after[:len(before)], before, isSame)
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// insertLines takes lines that have their newlines, and added ones that have none.
func insertLines(lines []string, at int, added []string, newline string) string {
	head := strings.Join(lines[:at], "")
	if head != "" && !strings.HasSuffix(head, "\n") {
		head += newline
	}
	return head + strings.Join(added, newline) + newline + strings.Join(lines[at:], "")
}

// stepList is where a file has its steps, or would have them.
type stepList struct {
	keyLine int    // the number of the line with "steps:", or 0 if there is none
	end     int    // the index after the list's last line
	indent  string // of its items
}

const defaultIndent = "  "

var (
	stepsKey = regexp.MustCompile(`^\x{feff}?steps\s*:`)
	listItem = regexp.MustCompile(`^( *)-(?:\s|$)`)
)

func findStepList(lines []string) stepList {
	key := slices.IndexFunc(lines, stepsKey.MatchString)
	if key < 0 {
		return stepList{end: len(lines), indent: defaultIndent}
	}
	end := endOfList(lines, key)
	return stepList{keyLine: key + 1, end: end, indent: indentOfItems(lines[key+1 : end])}
}

// endOfList is the index after the last line that belongs to the list under a top-level key.
func endOfList(lines []string, key int) int {
	end := key + 1
	for i := key + 1; i < len(lines); i++ {
		line := lines[i]
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#") {
			continue
		}
		if !strings.HasPrefix(line, " ") && !listItem.MatchString(line) {
			break
		}
		end = i + 1
	}
	return end
}

func indentOfItems(lines []string) string {
	for _, line := range lines {
		if item := listItem.FindStringSubmatch(line); item != nil {
			return item[1]
		}
	}
	return defaultIndent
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
	return append(lines, c.expectLines()...)
}

// expectLines expects the same result again, where that is likely, short and free of secrets.
func (c Call) expectLines() []string {
	const maxLength = 2000
	if !c.Tool.ReadOnly { // only a tool that changes nothing is likely to say the same again
		return nil
	}
	root, value := rootOf(c.Result)
	encoded := encode(value)
	if len(encoded) > maxLength || c.Hide(encoded) != encoded {
		return nil
	}
	secrets := newSecrets("", c.Hide)
	expected := secrets.inValue("", value)
	if len(secrets.variables) > 0 { // nobody could set a variable for a secret that the server makes
		return nil
	}
	return []string{"  expect:", "    - path: " + root, "      equals: " + encode(expected)}
}

// rootOf is the path to all of a result, and the value there.
func rootOf(result client.Result) (root string, value any) {
	if result.JSON() != nil {
		return "json", decode(result.JSON())
	}
	return "text", result.Text()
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
