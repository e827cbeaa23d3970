package registry

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/app/catalog/recipe"
	"mcpdesk/runtime/redact"
)

var (
	// template is a value that the row leaves open. Some rows write it as a shell would.
	template      = regexp.MustCompile(`\$?\{([A-Za-z_][\w.-]*)\}`)
	notInNeedName = regexp.MustCompile(`[^\w.-]+`)
	validName     = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)
	// bareFlags are switches that rows give as if they took a value.
	bareFlags = []string{"--stdio", "--mcp"}
)

// filler asks a form for the values of a row's inputs. It keeps the first reason for which the row cannot be used.
type filler struct {
	form  *recipe.Form
	fault error
}

func (f *filler) refuse(format string, args ...any) {
	f.fault = cmp.Or(f.fault, fmt.Errorf(format, args...))
}

func needOf(name string, input Input) recipe.Need {
	need := recipe.Need{
		Name:        strings.Trim(notInNeedName.ReplaceAllString(name, "_"), "_-"),
		Description: strings.Join(strings.Fields(input.Description), " "),
		Required:    input.IsRequired, Secret: input.IsSecret, Default: string(input.Default),
	}
	for _, choice := range input.Choices {
		need.Choices = append(need.Choices, string(choice))
	}
	return need
}

// valueOf is empty for an input that is optional, and is left out.
func (f *filler) valueOf(name string, input Input) string {
	fixed := string(input.Value)
	if fixed == "" || redact.IsPlaceholder(template.ReplaceAllString(fixed, "")) {
		return f.form.Ask(needOf(name, input))
	}
	if redact.VariablePattern.MatchString(template.ReplaceAllString(fixed, "")) {
		f.refuse("its %.60s has a variable that your editor would fill in from your machine", name)
	}
	isWhole := true
	filled := template.ReplaceAllStringFunc(fixed, func(found string) string {
		variable := template.FindStringSubmatch(found)[1]
		declared, isDeclared := input.Variables[variable]
		if !isDeclared {
			declared = input
			declared.IsRequired = input.IsRequired || input.Default == ""
		}
		declared.IsRequired, declared.IsSecret = declared.IsRequired || input.IsRequired, declared.IsSecret || input.IsSecret
		declared.Default, declared.Description = cmp.Or(declared.Default, declared.Value), cmp.Or(declared.Description, input.Description)
		value := f.form.Ask(needOf(variable, declared))
		isWhole = isWhole && value != ""
		return value
	})
	if !isWhole {
		return ""
	}
	return filled
}

// named gives the variables or headers that have a value.
func (f *filler) named(inputs []Input) map[string]string {
	values := map[string]string{}
	for _, input := range inputs {
		name := strings.TrimSpace(input.Name)
		switch {
		case name == "YOUR_API_KEY": // the publishing tool's example, which no server reads
		case !validName.MatchString(name) && input.IsRequired:
			f.refuse("it needs a variable or header with the invalid name %.60q", name)
		case validName.MatchString(name):
			if value := f.valueOf(name, input); value != "" {
				values[name] = value
			}
		}
	}
	return values
}

// words spells arguments as a command line has them.
func (f *filler) words(arguments []Input) (words []string) {
	for i, argument := range arguments {
		if argument.Type == "positional" || argument.Name == "" {
			label := cmp.Or(argument.ValueHint, argument.Name)
			if !validName.MatchString(label) {
				label = fmt.Sprint("argument-", i+1)
			}
			if value := f.valueOf(label, argument); value != "" {
				words = append(words, value)
			}
			continue
		}
		words = append(words, f.flag(argument)...)
	}
	return words
}

func (f *filler) flag(argument Input) []string {
	flag := strings.TrimSpace(argument.Name)
	if !strings.HasPrefix(flag, "-") {
		flag = "--" + flag
	}
	if strings.ContainsAny(flag, " ={$") {
		f.fault = cmp.Or(f.fault, errors.New("it has an argument whose name is more than a flag: "+fmt.Sprintf("%.60q", flag)))
		return nil
	}
	isSwitch := argument.Format == "boolean"
	if argument.Value == "" && argument.Default == "" && (slices.Contains(bareFlags, flag) || isSwitch && argument.IsRequired) {
		return []string{flag}
	}
	switch value := f.valueOf(flag, argument); {
	case value == "" || isSwitch && value == "false":
		return nil
	case isSwitch && value == "true":
		return []string{flag}
	default:
		return []string{flag, value}
	}
}
