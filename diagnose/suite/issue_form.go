package suite

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

var (
	tickedItem = regexp.MustCompile(`^\[\s*[xX]\s*\]\s*(\S.*)$`)
	notLetter  = regexp.MustCompile(`[^a-z]`)
	// normalizer undoes what editors and browsers add to a text.
	normalizer = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u00a0", " ")
)

// issueForm is the Markdown that GitHub makes of a form that has been filled in.
type issueForm struct {
	markdown []byte
	sections map[string][]*section // by sectionKey
	faults   []error               // of the headings that have been asked for
}

// section is what stands under one heading.
type section struct {
	value  string // its first line
	ticked []string
}

func sectionKey(heading string) string {
	return notLetter.ReplaceAllString(strings.ToLower(heading), "")
}

// parseIssueForm goes by Markdown's structure, so that a heading or a tick in a code block or a quotation does not count.
func parseIssueForm(body string) *issueForm {
	form := &issueForm{markdown: []byte(normalizer.Replace(body)), sections: map[string][]*section{}}
	document := goldmark.DefaultParser().Parse(text.NewReader(form.markdown))
	current := &section{}
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			if node.Level == 2 && current.value == "" { // dashes under a value make a heading of it
				current.value = form.firstLine(node)
			}
			current = &section{}
			key := sectionKey(form.firstLine(node))
			form.sections[key] = append(form.sections[key], current)
		case *ast.Paragraph:
			if current.value == "" {
				current.value = strings.Trim(form.firstLine(node), "`")
			}
		case *ast.List:
			current.ticked = append(current.ticked, form.tickedItems(node)...)
		}
	}
	return form
}

func (f *issueForm) firstLine(node ast.Node) string {
	if node == nil || node.Lines().Len() == 0 {
		return ""
	}
	line := node.Lines().At(0)
	return strings.TrimSpace(string(line.Value(f.markdown)))
}

func (f *issueForm) tickedItems(list *ast.List) (labels []string) {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if match := tickedItem.FindStringSubmatch(f.firstLine(item.FirstChild())); match != nil {
			labels = append(labels, match[1])
		}
	}
	return labels
}

// under gives an empty section for a heading that is missing or was left blank. One that is there twice is a fault.
func (f *issueForm) under(heading string) section {
	found := f.sections[sectionKey(heading)]
	if len(found) > 1 {
		f.faults = append(f.faults, fmt.Errorf("the heading %q is there twice: delete one", heading))
	}
	if len(found) == 0 || found[0].isBlank() {
		return section{}
	}
	return *found[0]
}

// isBlank knows the words that GitHub writes for a field that was left empty.
func (s section) isBlank() bool {
	return len(s.ticked) == 0 && strings.EqualFold(strings.Trim(s.value, "_*"), "No response")
}
