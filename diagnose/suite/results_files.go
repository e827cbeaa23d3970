package suite

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"

	"mcpdesk/diagnose"
	"mcpdesk/runtime/client"
)

// Write saves a log for each tool, the results and the comment. It returns the paths of the last two.
func (r *Results) Write(folder string) (resultsPath, commentPath string, err error) {
	logFolder := filepath.Join(folder, "logs")
	if err := os.MkdirAll(logFolder, 0o755); err != nil {
		return "", "", err
	}
	logsErr := r.writeLogs(logFolder) // first, as the results name the logs

	base := filepath.Join(folder, fmt.Sprintf("Github-ISSUE-TR-%d", r.Issue))
	resultsPath = base + ".json"
	commentPath = base + ".md"
	encoded, encodeErr := json.MarshalIndent(r, "", "  ")
	resultsErr := atomicwriter.WriteFile(resultsPath, append(encoded, '\n'), 0o644)
	commentErr := atomicwriter.WriteFile(commentPath, []byte(r.comment()), 0o644)
	return resultsPath, commentPath, errors.Join(logsErr, encodeErr, resultsErr, commentErr)
}

func (r *Results) writeLogs(folder string) error {
	var errs []error
	for i := range r.Results {
		tool := &r.Results[i]
		tool.LogPath = filepath.Join(folder, tool.logName(r.Issue, i+1))
		errs = append(errs, atomicwriter.WriteFile(tool.LogPath, []byte(tool.log()), 0o644))
	}
	return errors.Join(errs...)
}

var notInFileName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func (t ToolResult) logName(issue, number int) string {
	name := notInFileName.ReplaceAllString(t.Tool, "_")
	return fmt.Sprintf("%s-TR-%d-%02d-%.60s.log", t.began.Format("20060102T150405Z"), issue, number, name)
}

func (t ToolResult) log() string {
	ended := t.began.Add(time.Duration(t.outcome.Milliseconds * float64(time.Millisecond)))
	var log strings.Builder
	fmt.Fprintf(&log, "%s start %q, arguments %s\n", t.began.Format(time.RFC3339Nano), t.Tool, t.arguments)
	fmt.Fprintf(&log, "%s %s\n", ended.Format(time.RFC3339Nano), strings.TrimSpace(t.Status+" "+t.Detail))
	fmt.Fprintf(&log, "%s\n", t.Result)
	return log.String()
}

// maxCommentBytes is within GitHub's limit.
const maxCommentBytes = 50_000

// comment keeps all that came from the issue or the server in code blocks.
func (r Results) comment() string {
	var text strings.Builder
	fmt.Fprintf(&text, "## Test run TR-%d: %s\n\n%s", r.Issue, r.Status, diagnose.CodeBlock(r.facts()))
	if r.Error != "" {
		fmt.Fprintf(&text, "\nNothing was run.\n\n%s", diagnose.CodeBlock(fmt.Sprintf("%.2000s\n", r.Error)))
	}
	for i, tool := range r.Results {
		summary := strings.TrimSpace(tool.outcome.Text() + "\n\n" + client.ReadResult(tool.Result).Text())
		block := diagnose.CodeBlock(fmt.Sprintf("%.1500s\n", summary))
		if text.Len()+len(block) > maxCommentBytes {
			fmt.Fprintf(&text, "\nThe other %d are in the results file.\n", len(r.Results)-i)
			break
		}
		fmt.Fprintf(&text, "\n%s", block)
	}
	return text.String()
}

func (r Results) facts() string {
	server := r.Server
	if r.ServerInfo != "" {
		server += " (" + r.ServerInfo + ")"
	}
	var facts strings.Builder
	fmt.Fprintf(&facts, "server:   %.200s\n", strings.TrimSpace(server))
	fmt.Fprintf(&facts, "mode:     %.40s\n", r.Request.Mode)
	fmt.Fprintf(&facts, "runner:   %.100s\n", r.Request.TargetRunner)
	fmt.Fprintf(&facts, "ref:      %.200s\n", r.Request.Ref)
	fmt.Fprintf(&facts, "category: %s\n", r.Request.Category)
	fmt.Fprintf(&facts, "template: %.40s\n", r.TemplateVersion)
	return facts.String()
}
