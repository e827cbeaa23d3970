//go:build cgo

package ui

import (
	"context"
	"math"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
	"mcpdesk/app/usage"
)

// accountsView is the tabs of users and of keys.
type accountsView struct {
	*shell
	operator *operator

	users, keys       *accountList
	usersTab, keysTab fyne.CanvasObject
}

func newAccountsView(sh *shell, operator *operator) *accountsView {
	v := &accountsView{
		shell:    sh,
		operator: operator,
		users:    newAccountList("users", "Delete"),
		keys:     newAccountList("keys", "Revoke"),
	}
	v.usersTab = v.users.under(v.userForm(), "Name", "Scopes", "From", "")
	v.keysTab = v.keys.under(v.keyForm(), "Label", "Scopes", "State", "")
	return v
}

func (v *accountsView) userForm() fyne.CanvasObject {
	name := newField()
	name.PlaceHolder = "User name"
	password := newSecretField()
	password.PlaceHolder = "Password; none makes one"
	return accountForm(name, password, "Add user", func(scopes []string, clearForm func()) {
		v.addUser(name.Text, password.Text, scopes, clearForm)
	})
}

func (v *accountsView) keyForm() fyne.CanvasObject {
	label := newField()
	label.PlaceHolder = "Label: who or what it is for"
	days := newField()
	days.PlaceHolder = "Days until it expires; none for never"
	return accountForm(label, days, "Issue key", func(scopes []string, clearForm func()) {
		v.issueKey(label.Text, strings.TrimSpace(days.Text), scopes, clearForm)
	})
}

// accountForm has two fields, the scopes and a button.
func accountForm(first, second *textField, label string, submit func(scopes []string, clearForm func())) fyne.CanvasObject {
	scopes := widget.NewCheckGroup(operate.Scopes, nil)
	scopes.Horizontal = true
	scopes.Selected = []string{operate.Scopes[0]}
	button := primaryButton(label, theme.ContentAddIcon(), func() {
		sent := map[*textField]string{first: first.Text, second: second.Text}
		clearForm := func() {
			for field, value := range sent {
				if field.Text == value { // or the user has typed on meanwhile
					field.SetText("")
				}
			}
		}
		submit(append([]string{}, scopes.Selected...), clearForm)
	})
	return container.NewVBox(
		container.NewGridWithColumns(2, first, second),
		container.NewHBox(scopes, layout.NewSpacer(), button))
}

func (v *accountsView) addUser(name, password string, scopes []string, clearForm func()) {
	v.operator.run("Adding the user", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		added, err := server.AddUser(ctx, name, password, scopes)
		return func() {
			clearForm()
			v.status.say("Added "+added.User.Name, true)
			if added.Password != "" {
				v.showSecret("The password of "+added.User.Name, "the password", added.Password)
			}
		}, err
	})
}

func (v *accountsView) issueKey(label, days string, scopes []string, clearForm func()) {
	v.operator.run("Issuing the key", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		lifetime, err := parseDays(days)
		if err != nil {
			return nil, err
		}
		key, err := server.IssueKey(ctx, label, scopes, lifetime)
		return func() {
			clearForm()
			v.status.say("Issued "+key.ID, true)
			v.showSecret("The new key", "the key", key.Key)
		}, err
	})
}

// parseDays gives nil for a key that never expires.
func parseDays(days string) (*float64, error) {
	if days == "" {
		return nil, nil
	}
	number, err := strconv.ParseFloat(days, 64)
	if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
		return nil, usage.Errorf("the days must be a number, not %q", days)
	}
	return &number, nil
}

// showSecret stays open until it is answered, since the secret cannot be shown again.
func (v *accountsView) showSecret(title, what, secret string) {
	body := text(plain("Copy "+what+" now: it cannot be shown again."), code(secret))
	v.dialogs.open(title, questionWidth, body, choice{label: "Close"}, v.clipboard.choice(secret, what))
}

// read runs off the UI thread, and returns what draws its findings.
func (v *accountsView) read(ctx context.Context, server *tickets.Operator) (draw func()) {
	users, usersErr := server.Users(ctx)
	var keys []operate.Key
	keysErr := usersErr
	if usersErr == nil { // or one refusal would be on the server's record twice
		keys, keysErr = server.Keys(ctx)
	}
	var userRows, keyRows []accountRow
	for _, user := range users {
		userRows = append(userRows, v.userRow(user))
	}
	for _, key := range keys {
		keyRows = append(keyRows, v.keyRow(key))
	}
	return func() {
		v.users.draw(userRows, usersErr)
		v.keys.draw(keyRows, keysErr)
	}
}

func (v *accountsView) userRow(user operate.User) accountRow {
	row := accountRow{name: user.Name, scopes: strings.Join(user.Scopes, ", "), note: "the " + user.Source}
	if user.Stored() {
		deleteUser := func(ctx context.Context, server *tickets.Operator) error { return server.DeleteUser(ctx, user.Name) }
		row.remove = func() { v.askToRemove("Delete", "the user "+user.Name, deleteUser) }
	}
	return row
}

func (v *accountsView) keyRow(key operate.Key) accountRow {
	row := accountRow{name: key.Label, scopes: strings.Join(key.Scopes, ", "), note: key.State}
	switch {
	case !key.Stored():
		row.note = "from the " + key.Source
	case key.State == "active":
		revokeKey := func(ctx context.Context, server *tickets.Operator) error { return server.RevokeKey(ctx, key.ID) }
		row.remove = func() { v.askToRemove("Revoke", "the key "+key.Label, revokeKey) }
		if key.ExpiresAt != nil {
			row.note += " until " + key.Expiry()
		}
	}
	return row
}

func (v *accountsView) askToRemove(verb, what string, remove func(context.Context, *tickets.Operator) error) {
	goAhead := func() {
		v.operator.runAndSay("Removing "+what, func(ctx context.Context, server *tickets.Operator) (string, bool, error) {
			err := remove(ctx, server)
			return what + " no longer works", true, err
		})
	}
	warning := sentence(what + " stops working at once, everywhere")
	v.dialogs.ask(verb+" it?", warning, choice{verb, goAhead}, choice{label: "Keep it"})
}
