// Command manpage prints the man page mcpdesk(1), which it makes from the commands' own help.
package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcpdesk/app/cli"
	"mcpdesk/assets"
)

const closingSections = `.SH EXIT STATUS
0 for success, 1 for a failed check or action, and 2 for wrong usage.
.SH FILES
.TP
.I ~/.config/mcpdesk
The home folder, which holds settings, keys, tickets and the backups of editors' files.
.SH SEE ALSO
The full manual is in
.IR share/doc/mcpdesk/docs ,
under the folder that the program was installed in, such as
.IR /usr .
`

func main() {
	root := cli.CommandTree()
	fmt.Println(".nr HY 0\n.ds AD l") // a hyphen must not be added to a flag or a path
	fmt.Printf(".TH MCPDESK 1 \"\" \"%s %s\" \"User Commands\"\n", assets.AppName, assets.Version)
	fmt.Println(".nh\n.ad l") // the same, for an older formatter
	fmt.Printf(".SH NAME\nmcpdesk \\- %s\n", escape(root.Short))
	fmt.Println(".SH SYNOPSIS\n.B mcpdesk\n[command] [flags]")
	fmt.Println(".SH DESCRIPTION")
	printDescription(root)
	fmt.Println(".SH OPTIONS\nEvery command takes these flags.")
	printFlags(root.PersistentFlags())
	fmt.Println(".PP\nThese flags are for mcpdesk with no command.")
	printFlags(root.LocalNonPersistentFlags())
	for _, group := range root.Groups() {
		printGroup(root, group.ID, strings.TrimSuffix(group.Title, ":"))
	}
	printGroup(root, "", "Other commands")
	fmt.Print(closingSections)
}

func printGroup(root *cobra.Command, id, title string) {
	fmt.Println(".SH", escape(strings.ToUpper(title)))
	for _, command := range root.Commands() {
		if command.GroupID == id {
			printCommand(command)
		}
	}
}

func printCommand(command *cobra.Command) {
	if !command.IsAvailableCommand() {
		return
	}
	fmt.Printf(".SS %s %s\n", escape(command.Parent().CommandPath()), escape(command.Use))
	printDescription(command)
	printFlags(command.LocalFlags())
	for _, subcommand := range command.Commands() {
		printCommand(subcommand)
	}
}

func printDescription(command *cobra.Command) {
	description := command.Long
	if description == "" {
		description = command.Short + "."
	}
	printLines(description)
	if command.Example != "" {
		fmt.Println(".PP\n.EX")
		printLines(command.Example)
		fmt.Println(".EE")
	}
}

func printFlags(flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		names := "--" + flag.Name
		if flag.Shorthand != "" {
			names = "-" + flag.Shorthand + ", " + names
		}
		value, usage := pflag.UnquoteUsage(flag)
		if hasDefault(flag) {
			usage += " (default " + flag.DefValue + ")"
		}
		fmt.Printf(".TP\n\\fB%s\\fR \\fI%s\\fR\n", escape(names), escape(value))
		printLines(usage)
	})
}

func hasDefault(flag *pflag.Flag) bool {
	switch flag.DefValue {
	case "", "false", "0", "0s", "[]":
		return false
	}
	return true
}

// printLines starts each line with a character of no width, so that a leading full stop is not read as a request.
func printLines(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Println(`\&` + escape(line))
	}
}

// escape keeps the characters that a reader may copy into a shell as they are.
var escape = strings.NewReplacer(
	`\`, `\e`, "-", `\-`, `"`, `\(dq`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "…", "...",
).Replace
