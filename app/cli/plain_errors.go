package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcpdesk/app/usage"
)

// rewordErrors rewords what cobra says of a wrong command line, for a command and all below it.
func rewordErrors(command *cobra.Command) {
	command.SetFlagErrorFunc(plainFlagError)
	if check := command.Args; check != nil {
		command.Args = func(command *cobra.Command, args []string) error {
			return plainArgumentsError(command, args, check(command, args))
		}
	}
	for _, subcommand := range command.Commands() {
		rewordErrors(subcommand)
	}
}

// flagTypeHints says what a flag takes, by pflag's name for its type.
var flagTypeHints = map[string]string{
	"bool":     "true or false",
	"int":      "a whole number",
	"uint":     "a whole number from 0 up",
	"uint16":   "a whole number up to 65535",
	"float64":  "a number",
	"duration": "a time with its unit, such as 30s or 2m",
}

func plainFlagError(_ *cobra.Command, err error) error {
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	flag := invalid.GetFlag()
	hint, ok := flagTypeHints[flag.Value.Type()]
	if !ok {
		return err
	}
	return fmt.Errorf("--%s must be %s, not %q", flag.Name, hint, invalid.GetValue())
}

// plainArgumentsError goes by cobra's words, as its errors have no types. Our own pass through.
func plainArgumentsError(command *cobra.Command, args []string, err error) error {
	if err == nil {
		return nil
	}
	_, wanted, _ := strings.Cut(command.Use, " ")
	switch text := err.Error(); {
	case strings.Contains(text, "arg(s)"):
		if len(args) > len(strings.Fields(wanted)) {
			return fmt.Errorf("%s takes only %s: put quotes around a value that has spaces", command.Name(), wanted)
		}
		return fmt.Errorf("%s needs %s", command.Name(), wanted)
	case strings.HasPrefix(text, "unknown command") && !command.HasSubCommands():
		if command.Flags().Lookup("name") != nil {
			return fmt.Errorf("%s takes only flags: did you mean --name %s?", command.Name(), args[0])
		}
		return fmt.Errorf("%s takes only flags, and was given %q", command.Name(), args[0])
	}
	return err
}

// checkFlagGroups names the flags that exclude each other.
func checkFlagGroups(command *cobra.Command) error {
	err := command.ValidateFlagGroups()
	if err == nil {
		return nil
	}
	_, rest, _ := strings.Cut(err.Error(), "; [")
	if names, clash := strings.CutSuffix(rest, "] were all set"); clash {
		return fmt.Errorf("--%s cannot go together: choose one", strings.ReplaceAll(names, " ", " and --"))
	}
	return err
}

// needsSubcommand is what a command that only groups others does by itself.
func needsSubcommand(command *cobra.Command, _ []string) error {
	return usage.Errorf("%s needs a subcommand: see `%s --help`", command.Name(), command.CommandPath())
}
