//go:build cgo

package ui

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/cost"
	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/toolbook"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

// toolsSection is the tab of a server's page with its tools: what they cost, their switches, and how they have changed.
type toolsSection struct {
	*shell
	cost     cost.Service
	servers  servers.Service
	toolbook *toolbook.Book
	edits    *editRunner

	root         *fyne.Container
	summary      *widget.RichText
	search       *textField
	list, accept *widget.Button
	table        *table[toolRow]
	inspector    *inspector

	name    string
	request int               // numbers the reads, so that a slow one cannot overwrite a later one
	drawn   *cost.ServerTools // nil until they have been read
}

func newToolsSection(sh *shell, costs cost.Service, service servers.Service, runner *editRunner) *toolsSection {
	s := &toolsSection{shell: sh, cost: costs, servers: service, toolbook: costs.Toolbook, edits: runner, summary: text(), search: newField()}
	s.search.PlaceHolder = "Search"
	s.search.OnChanged = func(string) { s.drawTable() }
	s.list = widget.NewButton("List the tools", s.listAfresh)
	s.accept = primaryButton("Accept", nil, s.acceptChanges)

	s.table = newTable(columns{220, 66, 120, 0}, []string{"Tool", "Tokens", "State", "Description"}, toolRow.isOn)
	s.table.onChosen = s.inspect
	s.table.onPressed = s.turn
	s.inspector = newInspector(listCard(s.table.content), 0.52, sh.clipboard, s.table.unchoose)
	top := withTrailing(s.summary, middle(atLeast(fyne.NewSize(130, 0), s.search), s.list, s.accept))
	s.root = withTopFirst(top, container.NewStack(s.inspector.content))
	return s
}

func (s *toolsSection) choose(name string) {
	s.name = name
	s.request++
	s.drawn = nil
	s.search.SetText("")
	s.accept.Hide()
	s.table.reset()
	s.inspector.close()
	setText(s.summary)
}

// reload reads what is remembered. It launches nothing.
func (s *toolsSection) reload() {
	s.request++
	request, name := s.request, s.name
	s.work.background(func() func() {
		tools, _ := s.cost.ToolsOf(edits.Scope{}, name) // the page closes if the server has gone
		return func() {
			if request == s.request && !reflect.DeepEqual(&tools, s.drawn) {
				s.draw(tools)
			}
		}
	})
}

func (s *toolsSection) draw(tools cost.ServerTools) {
	s.drawn = &tools
	s.list.SetText("List again")
	if tools.Since.IsZero() {
		s.list.SetText("List the tools")
	}
	reveal(s.accept, len(tools.Changes) > 0)
	s.accept.SetText("Accept " + diagnose.Counted(len(tools.Changes), "change"))
	setText(s.summary, summaryOfTools(tools)...)
	s.drawTable()

	if chosen, found := s.table.chosen(); found {
		s.inspect(chosen)
	} else if len(s.table.items) > 0 && len(s.table.items[0].Changes) > 0 {
		s.table.choose(s.table.items[0])
	} else {
		s.inspector.close()
	}
	refreshWrapped(s.root)
}

func summaryOfTools(tools cost.ServerTools) []*widget.TextSegment {
	if tools.Since.IsZero() {
		return []*widget.TextSegment{strong("Its tools are not known yet"), caption("Once they are listed, each has its cost and a switch.")}
	}
	offered := tools.Offered()
	total := fmt.Sprintf("Tools on: %d of %d, about %s tokens", offered.Tools, len(tools.Tools), withCommas(offered.Tokens))
	return []*widget.TextSegment{strong(total), caption("Tokens are an estimate, and an upper bound.")}
}

func (s *toolsSection) drawTable() {
	if s.drawn == nil {
		return
	}
	query := strings.TrimSpace(s.search.Text)
	whenEmpty := emptyState("No tool has that in its name", "Clear the search to see them all.")
	if s.drawn.Since.IsZero() {
		whenEmpty = emptyState("Press List the tools", "That launches or calls the server, and runs none of them.")
	} else if query == "" {
		whenEmpty = emptyState("It has no tools", "")
	}
	s.table.show(toolRowsOf(s.drawn.Tools, query), whenEmpty)
}

func (s *toolsSection) inspect(tool toolRow) { s.inspector.show(choice{}, tool.pane()) }

func (s *toolsSection) listAfresh() {
	name := s.name
	s.jobs.run("Listing the tools of "+shortTitle(name), func(ctx context.Context) (func(), error) {
		tools, err := s.cost.RefreshTools(ctx, edits.Scope{}, name)
		if err != nil {
			return nil, err
		}
		return func() {
			s.status.say("Listed "+diagnose.Counted(len(tools.Tools), "tool")+" of "+flat(name)+".", true)
			s.reload()
		}, nil
	})
}

// turn switches the tool in every editor.
func (s *toolsSection) turn(tool toolRow) {
	name := s.name
	switches, turn := ideconfig.ToolSwitches{Show: []string{tool.Name}}, ideconfig.On
	if tool.isOn() {
		switches, turn = ideconfig.ToolSwitches{Hide: []string{tool.Name}}, ideconfig.Off
	}
	s.edits.apply(proposal{
		title: fmt.Sprintf("Switch %s %s", shortTitle(tool.Name), turn),
		doing: fmt.Sprintf("Switching %s %s", shortTitle(tool.Name), turn),
		plan: func(ctx context.Context) (*edits.Edit, error) {
			return s.servers.PlanToolSwitches(ctx, edits.Scope{}, name, switches)
		},
	})
}

func (s *toolsSection) acceptChanges() {
	name, shown := s.name, s.drawn.Changes
	s.jobs.run("Accepting the changes", func(context.Context) (func(), error) {
		if err := s.toolbook.AcceptOnly(name, shown); err != nil {
			return s.reload, err
		}
		return func() {
			s.status.say("Accepted "+diagnose.Counted(len(shown), "change")+" to the tools of "+flat(name)+".", true)
			s.reload()
		}, nil
	})
}
