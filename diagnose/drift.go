package diagnose

import (
	"bytes"
	"os"
	"regexp"
	"slices"

	"mcpdesk/ideconfig"
)

// Survey is what is known of the editors' entries without launching or calling any.
type Survey struct {
	Host    ideconfig.Host
	Configs []ideconfig.Config
	// Program and BuiltIn are as in a Request.
	Program ideconfig.Server
	BuiltIn BuiltIn
	// Rules find what else has made an entry outdated, such as a new address or key. Each sees every entry.
	Rules []func(ideconfig.Entry) *Check
}

// Drift lists the entries that need MCP Desk, and have stopped being right. It launches and calls nothing.
func Drift(survey Survey) (found []Check) {
	add := func(check *Check, file ideconfig.File, server string) {
		if check == nil {
			return
		}
		check.ID, check.Title = "drift", "Entry is out of date"
		if isAboutFile := server == ""; isAboutFile {
			check.Title = TitleOf(check.Cause)
		}
		found = append(found, withoutPersonalPaths(survey.Host, *check).about(&file, server, survey.BuiltIn))
	}
	for _, config := range survey.Configs {
		add(survey.checkFile(config), config.File, "")
		if isFaulty(config) {
			continue
		}
		for _, entry := range config.Entries {
			add(survey.checkEntry(entry), entry.File, entry.Name)
		}
	}
	return found
}

func (s Survey) needsMCPDesk(entry ideconfig.Entry) bool {
	return entry.NeedsMCPDesk() || s.BuiltIn.owns(entry)
}

func (s Survey) checkFile(config ideconfig.Config) *Check {
	if isFaulty(config) {
		check := fileFault(config)
		if check.Cause == causeUnreadable || !s.isMentionedIn(config.File) {
			return nil
		}
		return &check
	}
	if slices.ContainsFunc(config.Misplaced, s.needsMCPDesk) {
		return new(wrongRoot(config))
	}
	return nil
}

// ourCommand is MCP Desk's program at the end of a string.
var ourCommand = regexp.MustCompile(`(?i)mcpdesk(\.exe)?["']`)

// isMentionedIn is for a file whose entries cannot be read.
func (s Survey) isMentionedIn(file ideconfig.File) bool {
	data, _ := os.ReadFile(file.Path) // it has just been read
	hasName := func(own BuiltInName) bool { return bytes.Contains(data, []byte(own.Name)) }
	return slices.ContainsFunc(s.BuiltIn.Names, hasName) || ourCommand.Match(data)
}

func (s Survey) checkEntry(entry ideconfig.Entry) *Check {
	if entry.Disabled || entry.IsPart {
		return nil
	}
	rules := s.Rules
	if s.needsMCPDesk(entry) {
		inspector := inspector{host: s.Host, program: s.Program, builtIn: s.BuiltIn}
		rules = append([]func(ideconfig.Entry) *Check{inspector.checkSpelling, inspector.checkProgram}, rules...)
	}
	for _, rule := range rules {
		if check := rule(entry); check != nil {
			return check
		}
	}
	return nil
}
