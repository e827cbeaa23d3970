package suite

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
)

// Call is a request that has been made, to be kept as a step.
type Call struct {
	// It is for one of Tool, the URI of a Resource, and the name of a Prompt.
	Tool             client.Tool
	Resource, Prompt string
	Arguments        json.RawMessage
	Answer           json.RawMessage // that was given to its question
	Result           client.Result
	// Dropped are the paths of the result's Fields that vary, and so are not compared.
	Dropped []string
	// ServerName, or else Server, is where it went.
	ServerName string
	Server     ideconfig.Server
	// Folder is where Server's command started, if not in our own.
	Folder string
	// Hide masks the server's secrets. What it would change is not saved.
	Hide func(string) string
}

// Subject is the name of the tool or the prompt, or the resource's URI.
func (c Call) Subject() string { return cmp.Or(c.Tool.Name, c.Resource, c.Prompt) }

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

	expectations, err := call.expectLines()
	if err != nil {
		return "", nil, err
	}

	var added []string
	step := []string{"- name: " + encode(unusedName(call.stepName(), before.Steps))}
	if src.root == nil {
		added = append(added, "server: "+call.serverValue(filepath.Dir(path), secrets))
	} else if server := call.stepServerValue(filepath.Dir(path), before, secrets); server != "" {
		step = append(step, "  server: "+server)
	}
	if list.keyLine == 0 {
		added = append(added, "steps:")
	}
	for _, line := range slices.Concat(step, call.requestLines(secrets), expectations) {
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

func unusedName(subject string, steps []fileStep) string {
	isTaken := map[string]bool{}
	for _, step := range steps {
		isTaken[cmp.Or(step.Name, step.Tool, step.Resource, step.Prompt)] = true
	}
	name := subject
	for n := 2; isTaken[name]; n++ {
		name = fmt.Sprintf("%s-%d", subject, n)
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

// stepName leaves out any secret in a resource's URI.
func (c Call) stepName() string { return c.Hide(c.Subject()) }

// requestLines writes values as JSON, which YAML reads as it is.
func (c Call) requestLines(secrets *Secrets) (lines []string) {
	switch {
	case c.Resource != "":
		return []string{"  resource: " + encode(secrets.inText("resource", c.Resource, c.Hide))}
	case c.Prompt != "":
		lines = append(lines, "  prompt: "+encode(asLiteral(c.Prompt)))
	default:
		lines = append(lines, "  tool: "+encode(asLiteral(c.Tool.Name)))
	}
	if arguments, _ := decode(c.Arguments).(map[string]any); len(arguments) > 0 {
		lines = append(lines, "  arguments: "+encode(secrets.inValue("", arguments)))
	}
	if c.Answer != nil {
		lines = append(lines, "  answer: "+encode(secrets.inValue("", decode(c.Answer))))
	}
	return lines
}
