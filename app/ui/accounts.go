//go:build cgo

package ui

import (
	"cmp"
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

var accountColumns = columns{0, 150, 190, 90}

// accountRow is a user's or a key's line. remove is nil for one that cannot be removed.
type accountRow struct {
	name, scopes, note string
	remove             func()
}

// accountList draws only the rows in view: a server may have a thousand.
type accountList struct {
	rows  []accountRow
	list  *widget.List
	empty *fyne.Container
}

func newAccountList(verb string) *accountList {
	l := &accountList{empty: container.NewStack()}
	l.list = widget.NewList(func() int { return len(l.rows) }, func() fyne.CanvasObject {
		return accountColumns.row(oneLine(plain(" ")), oneLine(plain(" ")), oneLine(plain(" ")), widget.NewButton(verb, nil))
	}, func(i widget.ListItemID, object fyne.CanvasObject) {
		row, cells := l.rows[i], object.(*fyne.Container).Objects
		for i, cell := range []*widget.TextSegment{strong(strings.Join(strings.Fields(row.name), " ")), plain(row.scopes), tinted(colorMuted, plain(row.note))} {
			setText(cells[i].(*widget.RichText), cell)
		}
		cells[3].(*widget.Button).OnTapped = row.remove
		reveal(cells[3], row.remove != nil)
	})
	l.list.OnSelected = func(i widget.ListItemID) { // Tab does not reach a button within a list, but Space reaches this
		if l.list.UnselectAll(); l.rows[i].remove != nil {
			l.rows[i].remove()
		}
	}
	return l
}

func (l *accountList) under(form fyne.CanvasObject, titles ...string) fyne.CanvasObject {
	return container.NewBorder(container.NewVBox(padded(gap/3, gap/2, form), accountColumns.header(titles...)), nil, nil, nil, container.NewStack(l.list, l.empty))
}

func (l *accountList) draw(rows []accountRow, noun string, err error) {
	show(l.empty, emptyState("No "+noun+" yet", "Make one above."))
	if l.rows = rows; err != nil {
		show(l.empty, emptyState("The "+noun+" cannot be read", sentence(err.Error())))
	}
	reveal(l.empty, len(rows) == 0)
	l.list.Refresh()
}

// accountsView is the tabs of users and of keys.
type accountsView struct {
	ui                  *ui
	users, keys         *accountList
	usersView, keysView fyne.CanvasObject
}

// accountForm has two fields, the scopes and a button. submit gets a function that empties the fields.
func accountForm(first, second *textField, label string, submit func(scopes []string, empty func())) fyne.CanvasObject {
	scopes := widget.NewCheckGroup(operate.Scopes, nil)
	scopes.Horizontal, scopes.Selected = true, []string{operate.Scopes[0]}
	button := primaryButton(label, theme.ContentAddIcon(), func() {
		sent := map[*textField]string{first: first.Text, second: second.Text}
		submit(append([]string{}, scopes.Selected...), func() {
			for field, text := range sent {
				if field.Text == text { // or the user has typed on meanwhile
					field.SetText("")
				}
			}
		})
	})
	return container.NewVBox(container.NewGridWithColumns(2, first, second), container.NewHBox(scopes, layout.NewSpacer(), button))
}

func newAccountsView(u *ui) *accountsView {
	v := &accountsView{ui: u, users: newAccountList("Delete"), keys: newAccountList("Revoke")}
	name, password, label, days := newField(), newSecretField(), newField(), newField()
	name.PlaceHolder, password.PlaceHolder = "User name", "Password; none makes one"
	label.PlaceHolder, days.PlaceHolder = "Label: who or what it is for", "Days until it expires; none for never"
	v.usersView = v.users.under(accountForm(name, password, "Add user", func(scopes []string, empty func()) {
		v.addUser(name.Text, password.Text, scopes, empty)
	}), "Name", "Scopes", "From", "")
	v.keysView = v.keys.under(accountForm(label, days, "Issue key", func(scopes []string, empty func()) {
		v.issueKey(label.Text, strings.TrimSpace(days.Text), scopes, empty)
	}), "Label", "Scopes", "State", "")
	return v
}

func (v *accountsView) addUser(name, password string, scopes []string, empty func()) {
	v.ui.operator.job("Adding the user", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		added, err := server.AddUser(ctx, name, password, scopes)
		return func() {
			empty()
			if v.ui.say("Added "+added.User.Name, true); added.Password != "" {
				v.ui.showSecret("The password of "+added.User.Name, "the password", added.Password)
			}
		}, err
	})
}

func (v *accountsView) issueKey(label, days string, scopes []string, empty func()) {
	v.ui.operator.job("Issuing the key", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		var expiry *float64
		if number, err := strconv.ParseFloat(days, 64); err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			expiry = &number
		} else if days != "" {
			return nil, usage.Errorf("the days must be a number, not %q", days)
		}
		key, err := server.IssueKey(ctx, label, scopes, expiry)
		return func() {
			empty()
			v.ui.say("Issued "+key.ID, true)
			v.ui.showSecret("The new key", "the key", key.Key)
		}, err
	})
}

func (v *accountsView) read(ctx context.Context, server *tickets.Operator) (draw func()) {
	users, usersErr := server.Users(ctx)
	var keys []operate.Key
	var keysErr error
	if usersErr == nil { // or one refusal would be on the server's record twice
		keys, keysErr = server.Keys(ctx)
	}
	var userRows, keyRows []accountRow
	for _, user := range users {
		row := accountRow{name: user.Name, scopes: strings.Join(user.Scopes, ", "), note: "the " + user.Source}
		if user.Stored() {
			row.remove = v.asks("Delete", "the user "+user.Name, func(ctx context.Context, server *tickets.Operator) error { return server.DeleteUser(ctx, user.Name) })
		}
		userRows = append(userRows, row)
	}
	for _, key := range keys {
		row := accountRow{name: key.Label, scopes: strings.Join(key.Scopes, ", "), note: key.State}
		if !key.Stored() {
			row.note = "from the " + key.Source
		} else if key.State == "active" {
			row.remove = v.asks("Revoke", "the key "+key.Label, func(ctx context.Context, server *tickets.Operator) error { return server.RevokeKey(ctx, key.ID) })
			row.note += map[bool]string{true: " until " + key.Expiry()}[key.ExpiresAt != nil]
		}
		keyRows = append(keyRows, row)
	}
	return func() {
		v.users.draw(userRows, "users", usersErr)
		v.keys.draw(keyRows, "keys", cmp.Or(usersErr, keysErr))
	}
}

func (v *accountsView) asks(verb, what string, remove func(context.Context, *tickets.Operator) error) func() {
	return func() {
		v.ui.choose(verb+" it?", sentence(what+" stops working at once, everywhere"), choice{verb, func() {
			v.ui.operator.does("Removing "+what, func(ctx context.Context, server *tickets.Operator) (string, bool, error) {
				return what + " no longer works", true, remove(ctx, server)
			})
		}}, choice{label: "Keep it"})
	}
}
