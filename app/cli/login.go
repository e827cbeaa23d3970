package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/desktop"
	"mcpdesk/app/edits"
	"mcpdesk/app/signin"
	"mcpdesk/app/usage"
	"mcpdesk/runtime/oauth"
)

// signInCommands sign in to remote servers, and out again.
type signInCommands struct {
	editing
	signIn *signin.Service
}

type loginFlags struct {
	scope            edits.Scope
	login            oauth.Login
	noBrowser, share bool
}

func (f loginFlags) describesSignIn() bool {
	return f.share || f.noBrowser || f.login.Client != oauth.Client{} || len(f.login.Scopes) > 0
}

func (c *signInCommands) loginCommand() *cobra.Command {
	var f loginFlags
	command := &cobra.Command{
		Use: "login [NAME|URL]", Short: "Sign in to a remote server with OAuth, once for every editor", Args: cobra.MaximumNArgs(1),
		Long: "Sign in to a remote server in your browser, which is $BROWSER where that is set. Every command then\n" +
			"uses that sign-in. With --share, so does every editor. With no server, it lists your sign-ins.",
		Example: "  mcpdesk login docs --share\n  mcpdesk login https://example.com/mcp --client-id my-app --client-secret -",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 && f.describesSignIn() {
				return usage.Errorf("name the server to sign in to: give its name or its URL")
			}
			if len(args) == 0 {
				return c.listSignIns()
			}
			return c.login(command.Context(), args[0], f)
		},
	}
	addScopeFlags(command, &f.scope, "also look for the server in the project in `DIR` (default: the project setting)")
	flags := command.Flags()
	flags.StringVar(&f.login.Client.ID, "client-id", "", "sign in as the app with this `ID`, which you have registered with the service")
	flags.StringVar(&f.login.Client.Secret, "client-secret", "", "give `-` to have that app's secret asked for, or read from stdin")
	flags.StringVar(&f.login.Client.Redirect, "redirect", "", "that app's redirect `URL` (default "+oauth.DefaultRedirect+")")
	flags.StringArrayVar(&f.login.Scopes, "scope", nil, "ask for this `SCOPE`, and not for those that the server names; repeatable")
	flags.BoolVar(&f.noBrowser, "no-browser", false, "print the address, and read the one that your browser ends at from stdin")
	flags.BoolVar(&f.share, "share", false, "then have the server's entries use this sign-in, in every editor")
	return command
}

type loginOutput struct {
	OK bool `json:"ok"`
	oauth.Status
}

func (c *signInCommands) login(ctx context.Context, server string, f loginFlags) error {
	remote, err := c.signIn.Find(ctx, f.scope, server)
	if err != nil {
		return err
	}
	if f.share && remote.Name == "" {
		return usage.Errorf("--share is for a server that editors have: give its name, or register the URL after you have signed in")
	}
	if f.share && c.signIn.Status(remote).SignedIn && c.signIn.Status(remote).Need == nil && f.login.Client.ID == "" && len(f.login.Scopes) == 0 {
		return c.setSharing(ctx, f.scope, remote, true)
	}
	if f.login.Client.Secret, err = c.readClientSecret(f.login.Client.Secret); err != nil {
		return err
	}
	status, err := c.signIn.Login(ctx, remote, c.inTerminal(f.login, f.noBrowser))
	if err != nil {
		return explainCancelled(ctx, err)
	}
	if f.share {
		c.remark("Signed in to %s.", remote.URL)
		return c.setSharing(ctx, f.scope, remote, true)
	}
	return c.result(loginOutput{OK: true, Status: status}, true, func() {
		c.line("Signed in to %s.", remote.URL)
		if len(remote.Unshared) > 0 {
			c.remark("Not yet shared with %s. To have them use it, run this again with --share.", strings.Join(remote.Unshared, ", "))
		}
	})
}

func explainCancelled(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return errors.New("the sign-in was cancelled, and nothing has changed")
	}
	return err
}

func (c *signInCommands) readClientSecret(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	if typed != "-" {
		return "", usage.Errorf("give --client-secret -, and the secret on stdin: other users can see a command's arguments")
	}
	secret, err := c.readPassword("Client secret")
	if err == nil && strings.TrimSpace(secret) == "" {
		return "", usage.Errorf("stdin has no client secret: give it on one line")
	}
	return secret, err
}

// inTerminal has a login open the browser. Without one, or if that cannot come back, it takes the address that the user pastes.
func (t *terminal) inTerminal(login oauth.Login, noBrowser bool) oauth.Login {
	pasted := make(chan string)
	login.Pasted = pasted
	login.Misfit = func() {
		t.remark("That is not the address of this sign-in. Paste the whole of the one that your browser ends at.")
	}
	login.Show = func(address string) {
		if !noBrowser {
			err := desktop.Browse(address)
			if err == nil {
				t.remark("Sign in in your browser. If no tab opens, go to:\n\n  %s\n", address)
				if !oauth.ComesBack(address) {
					t.remark("The browser then goes to your redirect, which is not on this machine. Paste that page's address here.")
					go t.sendLines(pasted)
				}
				return
			}
			t.remark("No browser was opened: %v.", err)
		}
		show := t.line
		if t.json {
			show = t.remark
		}
		t.remark("Open this address in any browser, and sign in:\n")
		show("%s", address)
		t.remark("\nIf that browser is on another machine, it ends at a page that does not load. Paste that page's address here.")
		go t.sendLines(pasted)
	}
	return login
}

func (t *terminal) sendLines(to chan<- string) {
	defer close(to)
	for {
		line, err := t.in.ReadString('\n')
		if strings.TrimSpace(line) != "" {
			to <- line
		}
		if err != nil {
			return
		}
	}
}

func (c *signInCommands) setSharing(ctx context.Context, scope edits.Scope, remote signin.Remote, shares bool) error {
	edit, err := c.signIn.Servers.PlanSharing(ctx, scope, remote.Name, shares)
	if err != nil {
		return err
	}
	return c.apply(ctx, edit)
}

func (c *signInCommands) listSignIns() error {
	output := struct {
		SignIns []oauth.Status `json:"sign_ins"`
	}{c.signIn.All()}
	return c.result(output, true, func() {
		rows := [][]string{{"SERVER", "STATE", "SCOPES"}}
		for _, status := range output.SignIns {
			rows = append(rows, []string{status.Server, signin.Describe(status), strings.Join(status.Scopes, " ")})
		}
		if len(rows) == 1 {
			c.remark("You are signed in to no server. Run `mcpdesk login NAME`, or give a URL.")
			return
		}
		c.table(rows)
	})
}

func (c *signInCommands) logoutCommand() *cobra.Command {
	var scope edits.Scope
	var unshare bool
	command := &cobra.Command{
		Use: "logout NAME|URL", Short: "Sign out of a remote server, and revoke its tokens", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			remote, err := c.signIn.Find(ctx, scope, args[0])
			if err != nil {
				return err
			}
			if unshare && remote.Name == "" {
				return usage.Errorf("--unshare is for a server that editors have: give its name")
			}
			outcome, err := c.signIn.Logout(ctx, remote)
			if err != nil {
				return err
			}
			if !unshare {
				return c.done("%s", outcome)
			}
			c.remark("%s", outcome)
			return c.setSharing(ctx, scope, remote, false)
		},
	}
	addScopeFlags(command, &scope, "also look for the server in the project in `DIR` (default: the project setting)")
	command.Flags().BoolVar(&unshare, "unshare", false, "also undo --share, so that each editor calls the server directly again")
	return command
}
