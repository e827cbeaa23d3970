package relay

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Windows is the folder in which the companion extension of each editor window leaves a card.
type Windows string

// card says how to reach one window.
type card struct {
	Address, Token, Editor string

	path    string
	focused time.Time
}

// cards puts the window that last had the focus first.
func (w Windows) cards() (cards []card) {
	files, _ := os.ReadDir(string(w)) // no folder, no windows
	for _, file := range files {
		c := card{path: filepath.Join(string(w), file.Name())}
		info, err := file.Info()
		if err != nil || filepath.Ext(c.path) != ".json" || !info.Mode().IsRegular() {
			continue
		}
		if data, err := os.ReadFile(c.path); err == nil && json.Unmarshal(data, &c) == nil {
			c.focused, cards = info.ModTime(), append(cards, c)
		}
	}
	slices.SortFunc(cards, func(a, b card) int { return b.focused.Compare(a.focused) })
	return cards
}

// dial clears the card and the socket of a window that has gone: an editor that is killed leaves them.
func (c card) dial(ctx context.Context) (io.ReadWriteCloser, error) {
	connection, err := dialWindow(ctx, c.Address)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ECONNREFUSED) {
		return connection, err
	}
	_ = os.Remove(c.path) // or the next look does
	if info, statErr := os.Lstat(c.Address); strings.HasPrefix(filepath.Base(filepath.Dir(c.Address)), "mcpdesk-window-") && (statErr != nil || info.Mode()&fs.ModeSocket != 0) {
		_, _ = os.Remove(c.Address), os.Remove(filepath.Dir(c.Address))
	}
	return nil, err
}

// Open names the editor of each window that answers.
func (w Windows) Open(ctx context.Context) (editors []string) {
	for _, c := range w.cards() {
		if connection, err := c.dial(ctx); err == nil {
			connection.Close()
			editors = append(editors, c.Editor)
		}
	}
	return editors
}

type companionRequest struct {
	Token     string          `json:"token"`
	Extension string          `json:"extension"`
	Tool      string          `json:"tool"`
	Input     json.RawMessage `json:"input"`
}

type companionReply struct {
	Content json.RawMessage `json:"content"`
	Fault   string          `json:"fault,omitempty"`
	Message string          `json:"message,omitempty"`
}

// call runs a tool in the first window that has it. Once a window has taken the call, no other gets it.
func (w Windows) call(ctx context.Context, p Provider, tool string, params json.RawMessage) (json.RawMessage, *fault) {
	missing := faultf(connRefused, "Ask the user to open a window of "+strings.Join(p.Editors, " or ")+". It needs MCP Desk's companion extension: Install companion on the Servers page, or `mcpdesk bridge install`.",
		"No editor window is open to run %s's tools.", p.ID)
	for _, c := range w.cards() {
		connection, err := c.dial(ctx)
		if err != nil {
			continue
		}
		reply, err := ask(ctx, connection, companionRequest{c.Token, p.ID, tool, params})
		switch {
		case ctx.Err() != nil:
			return nil, late(ctx, p)
		case err != nil:
			return nil, faultf(providerFailed, "The tool may have run. Check before you call again.", "The window of %s closed before it answered.", c.Editor)
		case reply.Fault == "absent":
			missing = faultf(connRefused, "Ask the user to enable the extension, to trust the window's folder, or to open "+strings.Join(p.Editors, " or ")+".", "No open window offers %s/%s.", p.ID, tool)
		case reply.Fault == "token":
			missing = faultf(authFailed, "Ask the user to reload the window.", "The window of %s refuses the bridge's token.", c.Editor)
		case reply.Fault == "declined":
			return nil, faultf(cancelled, "Do not call it again unless they ask.", "The user did not confirm the tool in the editor.")
		case reply.Fault != "":
			return nil, faultf(toolFailed, "", "%.2000s", reply.Message)
		default:
			result, _ := json.Marshal(reply) // it has just been read
			return result, nil
		}
	}
	return nil, missing
}

func ask(ctx context.Context, connection io.ReadWriteCloser, request companionRequest) (reply companionReply, _ error) {
	defer connection.Close()
	defer context.AfterFunc(ctx, func() { connection.Close() })()
	if err := json.NewEncoder(connection).Encode(request); err != nil {
		return reply, err
	}
	err := json.NewDecoder(io.LimitReader(connection, maxMessageBytes)).Decode(&reply)
	return reply, err
}
