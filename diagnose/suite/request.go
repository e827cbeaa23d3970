package suite

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// MaxRequestBytes is four times what GitHub lets an issue have, in characters.
const MaxRequestBytes = 256 << 10

// Request is a run that somebody has asked for in a GitHub issue form.
type Request struct {
	TemplateVersion string `json:"template_version"`
	TargetRunner    string `json:"target_runner"`
	Ref             string `json:"ref"`
	Mode            string `json:"mode"`     // direct or runner
	Category        string `json:"category"` // setup, test or log
	// Names are those that were ticked, in order.
	Names []string `json:"names"`
}

const (
	versionHeading = "Template Version"
	runnerHeading  = "Target Runner"
	refHeading     = "Branch / Tag / Commit"
	modeHeading    = "MCP Server Mode"
)

var (
	categories = []string{"setup", "test", "log"}
	tickedItem = regexp.MustCompile(`^\[\s*[xX]\s*\]\s*(\S.*)$`)
	notLetter  = regexp.MustCompile(`[^a-z]`)
	// plainRef is also safe as an argument. A pull request's ref is refused, as its code may be a stranger's.
	plainRef   = regexp.MustCompile(`^\w[\w./+-]*$`)
	pullRef    = regexp.MustCompile(`(?i)^(?:refs/)?(?:remotes/)?pull/|\.\.`)
	plainLabel = regexp.MustCompile(`^\w[\w .-]*$`)
)

// section is what stands under one heading.
type section struct {
	value  string // its first line
	ticked []string
}

func sectionKey(heading string) string {
	return notLetter.ReplaceAllString(strings.ToLower(heading), "")
}

// readSections goes by Markdown's structure, so that a heading or a tick in a code block or a quotation does not count.
func readSections(body []byte) (sections map[string][]*section) {
	firstLine := func(node ast.Node) string {
		if node == nil || node.Lines().Len() == 0 {
			return ""
		}
		line := node.Lines().At(0)
		return strings.TrimSpace(string(line.Value(body)))
	}
	sections, current := map[string][]*section{}, &section{}
	for node := goldmark.DefaultParser().Parse(text.NewReader(body)).FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			if node.Level == 2 && current.value == "" { // dashes under a value make a heading of it
				current.value = firstLine(node)
			}
			current = &section{}
			sections[sectionKey(firstLine(node))] = append(sections[sectionKey(firstLine(node))], current)
		case *ast.Paragraph:
			if current.value == "" {
				current.value = strings.Trim(firstLine(node), "`")
			}
		case *ast.List:
			for item := node.FirstChild(); item != nil; item = item.NextSibling() {
				if found := tickedItem.FindStringSubmatch(firstLine(item.FirstChild())); found != nil {
					current.ticked = append(current.ticked, found[1])
				}
			}
		}
	}
	return sections
}

// ReadRequest reads an issue's body. With an error, the request has as much as could be read.
func ReadRequest(body string) (Request, error) {
	const mostNames = 100
	request := Request{Names: []string{}}
	if len(body) > MaxRequestBytes {
		return request, fmt.Errorf("the issue's text is larger than the limit of %d KiB", MaxRequestBytes>>10)
	}
	sections := readSections([]byte(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u00a0", " ").Replace(body)))
	var faults []error
	under := func(heading string) section {
		found := sections[sectionKey(heading)]
		if len(found) > 1 {
			faults = append(faults, fmt.Errorf("the heading %q is there twice: delete one", heading))
		}
		if len(found) == 0 || strings.EqualFold(strings.Trim(found[0].value, "_*"), "No response") && found[0].ticked == nil {
			return section{}
		}
		return *found[0]
	}
	request.TemplateVersion, request.TargetRunner, request.Ref = under(versionHeading).value, under(runnerHeading).value, under(refHeading).value
	request.Mode, _, _ = strings.Cut(strings.TrimSuffix(strings.ToLower(under(modeHeading).value), "."), " ")
	var tickedIn []string
	for _, category := range categories {
		if ticked := under(category + " tools checklist").ticked; len(ticked) > 0 {
			request.Category, request.Names, tickedIn = category, append(request.Names, ticked...), append(tickedIn, category)
		}
	}
	refuse := func(wrong bool, format string, args ...any) {
		if wrong {
			faults = append(faults, fmt.Errorf(format, args...))
		}
	}
	refuse(!slices.Contains([]string{"direct", "runner"}, request.Mode), "under \"### %s\" there must be direct or runner, not %.40q", modeHeading, request.Mode)
	refuse(request.Mode == "runner" && (len(request.TargetRunner) > 100 || !plainLabel.MatchString(request.TargetRunner)), "the runner mode needs a runner's label under \"### %s\"", runnerHeading)
	refuse(request.Ref != "" && (len(request.Ref) > 200 || !plainRef.MatchString(request.Ref) || pullRef.MatchString(request.Ref)), "%.80q is not the name of a branch, a tag or a commit", request.Ref)
	refuse(len(tickedIn) == 0, "nothing is ticked: tick tools in one of the checklists")
	refuse(len(tickedIn) > 1, "tools are ticked in the %s checklists: tick them in only one category", strings.Join(tickedIn, " and "))
	refuse(len(request.Names) > mostNames, "more than %d tools are ticked", mostNames)
	return request, errors.Join(faults...)
}

// CheckRunner says whether the request is for the runner with this label.
func (r Request) CheckRunner(label string) error {
	if r.Mode == "runner" && !strings.EqualFold(strings.TrimSpace(label), r.TargetRunner) {
		return fmt.Errorf("the request is for the runner %q, and this is %q (--runner)", r.TargetRunner, label)
	}
	return nil
}
