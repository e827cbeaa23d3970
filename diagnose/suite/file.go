package suite

import (
	"fmt"
	"strings"
)

// The limits of a suite's file.
const (
	MaxFileBytes = 1 << 20
	maxValues    = 200_000 // once aliases are expanded
)

// file is a suite as it is written.
type file struct {
	Name      string     `yaml:"name"`
	Server    fileServer `yaml:"server"`
	Timeout   string     `yaml:"timeout"`
	KeepGoing bool       `yaml:"keep_going"`
	Steps     []fileStep `yaml:"steps"`
	Cleanup   []fileStep `yaml:"cleanup"`
}

type fileServer struct {
	Name    string            `yaml:"name,omitempty"`
	Command string            `yaml:"command,omitempty"`
	Args    []string          `yaml:"args,omitempty,flow"`
	Env     map[string]string `yaml:"env,omitempty"`
	Cwd     string            `yaml:"cwd,omitempty"`
	URL     string            `yaml:"url,omitempty"`
	Headers map[string]string `yaml:"headers,omitempty"`
	SSE     bool              `yaml:"sse,omitempty"`
}

// UnmarshalYAML lets a name or a URL stand for the whole.
func (s *fileServer) UnmarshalYAML(unmarshal func(any) error) error {
	type plain fileServer
	if err := unmarshal(&s.Name); err != nil {
		return unmarshal((*plain)(s))
	}
	if strings.Contains(s.Name, "://") {
		s.URL = s.Name
		s.Name = ""
	}
	return nil
}

type fileStep struct {
	Name      string         `yaml:"name"`
	Server    fileServer     `yaml:"server"`
	Tool      string         `yaml:"tool"`
	Resource  string         `yaml:"resource"`
	Prompt    string         `yaml:"prompt"`
	Ping      bool           `yaml:"ping"`
	Arguments map[string]any `yaml:"arguments"`
	Answer    map[string]any `yaml:"answer"`
	Timeout   string         `yaml:"timeout"`
	Error     any            `yaml:"error"`
	// Expect has maps, to tell "equals: null" from no "equals".
	Expect  []map[string]any  `yaml:"expect"`
	Capture map[string]string `yaml:"capture"`
	Says    string            `yaml:"says"`
}

// Mistake is a fault in a suite's file.
type Mistake struct {
	Path   string
	Line   int
	Reason string
}

func (m *Mistake) Error() string { return fmt.Sprintf("%s, line %d: %s", m.Path, m.Line, m.Reason) }
