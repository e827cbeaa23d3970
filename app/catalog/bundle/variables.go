package bundle

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"mcpdesk/app/catalog/recipe"
	"mcpdesk/ideconfig"
)

// filler fills a manifest's variables in. It keeps the first that it does not know.
type filler struct {
	Manifest
	host   ideconfig.Host
	folder string
	form   *recipe.Form
	fault  error
}

var variable = regexp.MustCompile(`\$\{([^{}]*)\}`)

// text is empty if it needs an optional value that is left out.
func (f *filler) text(template string) string {
	isWhole := true
	filled := variable.ReplaceAllStringFunc(template, func(found string) string {
		value := strings.Join(f.valuesOf(variable.FindStringSubmatch(found)[1]), string(filepath.ListSeparator))
		isWhole = isWhole && value != ""
		return value
	})
	if !isWhole {
		return ""
	}
	return filled
}

// words makes an argument of each of a setting's several values.
func (f *filler) words(template string) []string {
	if found := variable.FindStringSubmatch(template); found != nil && found[0] == template {
		return f.valuesOf(found[1])
	}
	if text := f.text(template); text != "" || template == "" {
		return []string{text}
	}
	return nil
}

func (f *filler) folders() map[string]string {
	home, separator := f.host.Home, string(filepath.Separator)
	return map[string]string{
		"__dirname": f.folder, "HOME": home, "pathSeparator": separator, "/": separator,
		"DESKTOP": filepath.Join(home, "Desktop"), "DOCUMENTS": filepath.Join(home, "Documents"), "DOWNLOADS": filepath.Join(home, "Downloads"),
	}
}

func (f *filler) valuesOf(name string) []string {
	if folder, isFolder := f.folders()[name]; isFolder {
		return []string{folder}
	}
	key, isSetting := strings.CutPrefix(name, "user_config.")
	wanted, isDeclared := f.UserConfig[key]
	if !isSetting || !isDeclared {
		f.fault = cmp.Or(f.fault, fmt.Errorf("the bundle's manifest uses ${%.60s}, which it does not declare", name))
		return nil
	}
	need := recipe.Need{Name: key, Description: cmp.Or(wanted.Description, wanted.Title), Required: wanted.Required, Secret: wanted.Sensitive}
	need.Default = variable.ReplaceAllStringFunc(wanted.defaultText(), func(found string) string {
		return cmp.Or(f.folders()[variable.FindStringSubmatch(found)[1]], found)
	})
	if wanted.Type == "boolean" {
		need.Choices = []string{"true", "false"}
	}
	if wanted.Multiple {
		need.Description += fmt.Sprintf(" (several are joined by %q)", filepath.ListSeparator)
	}
	value := f.form.Ask(need)
	switch {
	case value == "":
		return nil
	case wanted.Multiple:
		return filepath.SplitList(value)
	}
	return []string{value}
}

func (s setting) defaultText() string {
	var one string
	var several []string
	switch {
	case json.Unmarshal(s.Default, &one) == nil:
		return one
	case json.Unmarshal(s.Default, &several) == nil:
		return strings.Join(several, string(filepath.ListSeparator))
	}
	return string(s.Default) // a number or a boolean
}
