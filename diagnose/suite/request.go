package suite

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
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

const (
	maxNames       = 100
	maxLabelLength = 100
	maxRefLength   = 200
)

var (
	categories = []string{"setup", "test", "log"}
	// plainRef is also safe as an argument. A pull request's ref is refused, as its code may be a stranger's.
	plainRef   = regexp.MustCompile(`^\w[\w./+-]*$`)
	pullRef    = regexp.MustCompile(`(?i)^(?:refs/)?(?:remotes/)?pull/|\.\.`)
	plainLabel = regexp.MustCompile(`^\w[\w .-]*$`)
)

// ReadRequest reads an issue's body. With an error, the request has as much as could be read.
func ReadRequest(body string) (Request, error) {
	request := Request{Names: []string{}}
	if len(body) > MaxRequestBytes {
		return request, fmt.Errorf("the issue's text is larger than the limit of %d KiB", MaxRequestBytes>>10)
	}
	form := parseIssueForm(body)
	request.TemplateVersion = form.under(versionHeading).value
	request.TargetRunner = form.under(runnerHeading).value
	request.Ref = form.under(refHeading).value
	request.Mode = modeOf(form.under(modeHeading).value)
	var tickedCategories []string
	for _, category := range categories {
		ticked := form.under(category + " tools checklist").ticked
		if len(ticked) == 0 {
			continue
		}
		request.Category = category
		request.Names = append(request.Names, ticked...)
		tickedCategories = append(tickedCategories, category)
	}
	faults := slices.Concat(form.faults, request.faults(tickedCategories))
	return request, errors.Join(faults...)
}

// modeOf takes the first word of a choice, which may go on to explain itself.
func modeOf(choice string) string {
	choice = strings.TrimSuffix(strings.ToLower(choice), ".")
	mode, _, _ := strings.Cut(choice, " ")
	return mode
}

func (r Request) faults(tickedCategories []string) (faults []error) {
	if r.Mode != "direct" && r.Mode != "runner" {
		faults = append(faults, fmt.Errorf(`under "### %s" there must be direct or runner, not %.40q`, modeHeading, r.Mode))
	}
	if r.Mode == "runner" && !isRunnerLabel(r.TargetRunner) {
		faults = append(faults, fmt.Errorf(`the runner mode needs a runner's label under "### %s"`, runnerHeading))
	}
	if r.Ref != "" && !isSafeRef(r.Ref) {
		faults = append(faults, fmt.Errorf("%.80q is not the name of a branch, a tag or a commit", r.Ref))
	}
	if len(tickedCategories) == 0 {
		faults = append(faults, errors.New("nothing is ticked: tick tools in one of the checklists"))
	}
	if len(tickedCategories) > 1 {
		names := strings.Join(tickedCategories, " and ")
		faults = append(faults, fmt.Errorf("tools are ticked in the %s checklists: tick them in only one category", names))
	}
	if len(r.Names) > maxNames {
		faults = append(faults, fmt.Errorf("more than %d tools are ticked", maxNames))
	}
	return faults
}

func isRunnerLabel(label string) bool {
	return len(label) <= maxLabelLength && plainLabel.MatchString(label)
}

func isSafeRef(ref string) bool {
	return len(ref) <= maxRefLength && plainRef.MatchString(ref) && !pullRef.MatchString(ref)
}

// CheckRunner says whether the request is for the runner with this label.
func (r Request) CheckRunner(label string) error {
	if r.Mode == "runner" && !strings.EqualFold(strings.TrimSpace(label), r.TargetRunner) {
		return fmt.Errorf("the request is for the runner %q, and this is %q (--runner)", r.TargetRunner, label)
	}
	return nil
}
