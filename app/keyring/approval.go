package keyring

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mcpdesk/ideconfig"
)

const approvalPrefix = "for-"

// approval is a launch that keys were saved for. Its texts are as the entry's file has them.
type approval struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	EnvFile string            `json:"env_file,omitempty"`
	Cwd     string            `json:"cwd,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	// Project is the folder of the project whose file has the entry, if one does.
	Project string `json:"project,omitempty"`
	// Steering has a digest of each steering variable that the editor gave the entry.
	Steering map[string]string `json:"steering,omitempty"`
}

func approvalOf(entry ideconfig.Entry) approval {
	c := entry.Connection()
	return approval{
		Command: c.Command, Args: c.Args, Env: c.Env, EnvFile: c.EnvFile, Cwd: c.Cwd, URL: c.URL, Headers: c.Headers,
		Project: entry.File.Project,
	}
}

// Approve lets an entry, as it now is, have the keys that it names. host is how its editor's variables are found.
func (k Keyring) Approve(host ideconfig.Host, entry ideconfig.Entry) error {
	approved := approvalOf(entry)
	approved.Steering = map[string]string{}
	host.Keyring = nil
	for name, value := range host.Fill(entry, "").Environment {
		if isSteering(name) {
			approved.Steering[name] = digest(value)
		}
	}
	return k.write(entry.Wrapper.Keys, approvalPrefix+digest(string(encode(approved)))+".json", approved)
}

func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

func (k Keyring) approvals(id string) (all []approval) {
	folder, err := k.folder(id)
	if err != nil {
		return nil
	}
	files, _ := os.ReadDir(folder) // without the folder nothing is approved
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), approvalPrefix) {
			continue
		}
		var approved approval
		if data, err := os.ReadFile(filepath.Join(folder, file.Name())); err == nil && json.Unmarshal(data, &approved) == nil {
			all = append(all, approved)
		}
	}
	return all
}

// Withholds says why an entry of an editor's file does not get the keys that it names. It is nil if it does.
func (k Keyring) Withholds(entry ideconfig.Entry) *ideconfig.Withheld {
	if withheld := k.checkHeld(entry.Wrapper.Keys, entry.Server); withheld != nil {
		return withheld
	}
	reason := "they were saved for another command or URL"
	for _, approved := range k.approvals(entry.Wrapper.Keys) {
		difference := approved.differenceFromEntry(entry)
		if difference == "" {
			return nil
		}
		if approved.isFor(entry.Server) {
			reason = difference
		}
	}
	withheld := notApproved(entry.Name, reason)
	if entry.Project() != "" {
		withheld.Next = fmt.Sprintf("If that is your own doing, run `mcpdesk secrets move %s --project .` in that project.", entry.Name)
	}
	return withheld
}

func notApproved(server, reason string) *ideconfig.Withheld {
	return &ideconfig.Withheld{
		Reason: "MCP Desk withholds its keys, as " + reason,
		Next:   fmt.Sprintf("If that is your own doing, run `mcpdesk secrets move %s` again.", server),
	}
}

func (k Keyring) checkHeld(id string, server ideconfig.Server) *ideconfig.Withheld {
	next := fmt.Sprintf("Give the entry its key again, with `mcpdesk edit %s`.", server.Name)
	keys, err := k.read(id)
	if os.IsNotExist(err) {
		return &ideconfig.Withheld{Reason: "its keys are not in " + k.dir + ": they may have been moved on another machine", Next: next}
	}
	if err != nil {
		return &ideconfig.Withheld{Reason: fmt.Sprintf("its keys cannot be read from %s: %v", k.dir, err), Next: next}
	}
	for _, name := range server.KeyNames() {
		if _, isHeld := keys.Values[name]; !isHeld {
			return &ideconfig.Withheld{Reason: "MCP Desk holds no key named " + name + " for it", Next: next}
		}
	}
	return nil
}

// differenceFromEntry is strict with an entry that a project has a say in, as that can come with a cloned repository.
// The user's own may have gained a harmless variable.
func (a approval) differenceFromEntry(entry ideconfig.Entry) string {
	asked := approvalOf(entry)
	if !isSameFolder(a.Project, asked.Project) {
		return "they were not saved for an entry in " + entry.File.Path
	}
	if entry.Project() != "" && a.connection() != asked.connection() {
		return "the project in " + entry.Project() + " gives it other variables or another folder than they were saved for"
	}
	return a.differenceFromLaunch(ideconfig.Server{Command: asked.Command, Args: asked.Args, Env: asked.Env, URL: asked.URL, Headers: asked.Headers}, nil)
}

// connection is the same for two approvals of one launch, whether a list is empty or absent.
func (a approval) connection() string {
	a.Project, a.Steering = "", nil
	return string(encode(a))
}

func isSameFolder(first, second string) bool {
	firstInfo, firstErr := os.Stat(first)
	secondInfo, secondErr := os.Stat(second)
	return first == second || cmp.Or(firstErr, secondErr) == nil && os.SameFile(firstInfo, secondInfo)
}
