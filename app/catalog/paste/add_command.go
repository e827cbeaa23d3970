package paste

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
)

// IsAddCommand is for the lines with which an editor adds a server to itself, such as `claude mcp add NAME -- COMMAND`.
func IsAddCommand(words []string) bool {
	return len(words) >= 3 && (words[1] == "--add-mcp" || words[1] == "mcp" && (words[2] == "add" || words[2] == "add-json"))
}

// ignoredFlags say where or how one editor keeps the server. Those that are true take a value.
var ignoredFlags = map[string]bool{
	"-s": true, "--scope": true, "--description": true, "--timeout": true,
	"--trust": false, "--force": false, "--workspace": false, "--global": false,
}

// addition is an editor's add command, as far as it has been read.
type addition struct {
	ideconfig.Entry
	positional []string
}

func readAddCommand(words []string) ([]ideconfig.Entry, error) {
	if words[1] == "--add-mcp" {
		return readEntryJSON("", words[2])
	}
	added := addition{}
	added.Env, added.Headers = map[string]string{}, map[string]string{}
	if err := added.read(words[3:]); err != nil {
		return nil, err
	}
	if added.Name == "" && len(added.positional) > 0 {
		added.Name, added.positional = added.positional[0], added.positional[1:]
	}
	target := added.positional
	switch {
	case added.Name == "" || len(target) == 0 && added.URL == "":
		return nil, errors.New("the command needs the server's name, and then its command or URL")
	case words[2] == "add-json":
		return readEntryJSON(added.Name, target[0])
	case added.URL != "":
		target = slices.Insert(target, 0, added.URL)
	case len(target) == 1:
		target = splitWholeLine(target[0])
	}
	err := setTarget(&added.Server, target)
	added.SSE = added.Command == "" && strings.EqualFold(added.Type, "sse")
	return []ideconfig.Entry{added.Entry}, err
}

// read takes flags on either side of the name. Once a command has begun, only those that no program would take are the editor's.
func (a *addition) read(words []string) error {
	for len(words) > 0 {
		flag, value, isJoined := strings.Cut(words[0], "=")
		hasCommand := len(a.positional) > 1 && !isURL(a.positional[1])
		isEditorsOwn := flag == "--scope" || flag == "-s" && len(words) > 1 && slices.Contains([]string{"user", "project", "local"}, words[1])
		followsWholeLine := len(a.positional) == 2 && len(splitWholeLine(a.positional[1])) > 1
		switch {
		case words[0] == "--" && !slices.ContainsFunc(a.positional[min(2, len(a.positional)):], isFlag):
			a.positional = append(a.positional, words[1:]...)
			return nil
		case !isFlag(flag) || hasCommand && !isEditorsOwn && !followsWholeLine:
			a.positional, words = append(a.positional, words[0]), words[1:]
			continue
		}
		if words = words[1:]; isJoined {
			words = slices.Insert(slices.Clone(words), 0, value)
		}
		taken, err := a.takeFlag(flag, words)
		if err != nil {
			return err
		}
		words = words[taken:]
	}
	return nil
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

var header = regexp.MustCompile(`^([\w-]+)\s*[:=]\s*(.*)$`)

// takeFlag returns how many of the following words are the flag's.
func (a *addition) takeFlag(flag string, following []string) (taken int, _ error) {
	if takesValue, isIgnored := ignoredFlags[flag]; isIgnored && !takesValue {
		return 0, nil
	}
	if len(following) == 0 {
		return 0, fmt.Errorf("the command's %.40s has no value: copy the whole of it", flag)
	}
	value := following[0]
	switch flag {
	case "-e", "--env":
		for ; taken < len(following) && assignment.MatchString(following[taken]); taken++ {
			name, value, _ := strings.Cut(following[taken], "=")
			a.Env[name] = value
		}
		if taken == 0 {
			a.Env[value] = "${" + value + "}"
		}
		return max(taken, 1), nil
	case "-H", "--header":
		found := header.FindStringSubmatch(value)
		if found == nil {
			return 0, errors.New("the command has a header that is not NAME: VALUE")
		}
		a.Headers[found[1]] = found[2]
	case "-t", "--transport", "--type":
		a.Type = value
	case "--url":
		a.URL = value
	case "--name":
		a.Name = value
	case "--bearer-token-env-var":
		a.Headers["Authorization"] = "Bearer ${" + value + "}"
	case "--include-tools":
		a.OnlyTools = strings.Split(value, ",")
	case "--exclude-tools":
		a.HiddenTools = strings.Split(value, ",")
	case "--client-id", "--client-secret", "--callback-port":
		return 0, fmt.Errorf("the command's %s is for a sign-in: leave it out here, and give it to `mcpdesk login`", flag)
	default:
		if !ignoredFlags[flag] {
			return 0, fmt.Errorf("the command has %.40s, which MCP Desk does not know: leave it out, or put -- before the server's own command", flag)
		}
	}
	return 1, nil
}

// splitWholeLine is for a command that has its arguments in the same word. A path may have spaces of its own.
func splitWholeLine(command string) []string {
	words := ideconfig.SplitCommand(command)
	if len(words) < 2 || strings.ContainsAny(words[0], `/\`) && !strings.HasPrefix(words[1], "-") {
		return []string{command}
	}
	return words
}

// readEntryJSON also takes the JSON of a line for PowerShell, in which each quote has a backslash.
func readEntryJSON(name, text string) ([]ideconfig.Entry, error) {
	if strings.HasPrefix(strings.TrimLeft(text, "{ "), `\"`) {
		text = strings.ReplaceAll(text, `\"`, `"`)
	}
	entries, err := ideconfig.ReadSnippet(text)
	for i := range entries {
		entry := &entries[i]
		if words := splitWholeLine(entry.Command); len(entry.Args) == 0 {
			entry.Command, entry.Args = words[0], words[1:]
		}
		if len(entries) == 1 {
			entry.Name = cmp.Or(name, entry.Name, GuessName(entry.Server))
		}
	}
	return entries, err
}
