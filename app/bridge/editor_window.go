package bridge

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

	"mcpdesk/app/state"
	"mcpdesk/runtime/wire"
)

// windowFolder is where the companion extension of each editor window leaves a card.
type windowFolder string

func windowFolderOf(home state.Home) windowFolder { return windowFolder(home.Path("run", "windows")) }

// card says how to reach one window.
type card struct {
	Address, Token, Editor string

	path    string
	focused time.Time
}

// cards puts the window that last had the focus first.
func (w windowFolder) cards() (cards []card) {
	files, _ := os.ReadDir(string(w)) // no folder, no windows
	for _, file := range files {
		c := card{path: filepath.Join(string(w), file.Name())}
		info, err := file.Info()
		if err != nil || filepath.Ext(c.path) != ".json" || !info.Mode().IsRegular() {
			continue
		}
		if data, err := os.ReadFile(c.path); err == nil && json.Unmarshal(data, &c) == nil {
			c.focused = info.ModTime()
			cards = append(cards, c)
		}
	}
	slices.SortFunc(cards, func(a, b card) int { return b.focused.Compare(a.focused) })
	return cards
}

// dial clears away a window that has gone: an editor that is killed leaves its card and its socket.
func (c card) dial(ctx context.Context) (io.ReadWriteCloser, error) {
	connection, err := dialWindow(ctx, c.Address)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		c.remove()
	}
	return connection, err
}

// remove ignores its failures, as the next look tries again.
func (c card) remove() {
	_ = os.Remove(c.path)
	folder := filepath.Dir(c.Address)
	info, err := os.Lstat(c.Address)
	isSocketOrGone := err != nil || info.Mode()&fs.ModeSocket != 0
	if strings.HasPrefix(filepath.Base(folder), "mcpdesk-window-") && isSocketOrGone {
		_ = os.Remove(c.Address)
		_ = os.Remove(folder)
	}
}

// countOpen counts the windows that answer.
func (w windowFolder) countOpen(ctx context.Context) (count int) {
	for _, c := range w.cards() {
		if connection, err := c.dial(ctx); err == nil {
			connection.Close()
			count++
		}
	}
	return count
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
func (w windowFolder) call(ctx context.Context, p Provider, tool string, params json.RawMessage) (json.RawMessage, *fault) {
	hosts := strings.Join(p.Editors, " or ")
	missing := faultf(connRefused, "No editor window is open to run %s's tools.", p.ID).
		withNext("Ask the user to open a window of " + hosts + ". " +
			"It needs MCP Desk's companion extension: Install companion on the Servers page, or `mcpdesk bridge install`.")
	for _, c := range w.cards() {
		connection, err := c.dial(ctx)
		if err != nil {
			continue
		}
		reply, err := ask(ctx, connection, companionRequest{c.Token, p.ID, tool, params})
		switch {
		case ctx.Err() != nil:
			return nil, lateFault(ctx, p)
		case err != nil:
			return nil, faultf(providerFailed, "The window of %s closed before it answered.", c.Editor).
				withNext("The tool may have run. Check before you call again.")
		case reply.Fault == "absent":
			missing = faultf(connRefused, "No open window offers %s/%s.", p.ID, tool).
				withNext("Ask the user to enable the extension, to trust the window's folder, or to open " + hosts + ".")
		case reply.Fault == "token":
			missing = faultf(authFailed, "The window of %s refuses the bridge's token.", c.Editor).
				withNext("Ask the user to reload the window.")
		case reply.Fault == "declined":
			return nil, faultf(cancelled, "The user did not confirm the tool in the editor.").
				withNext("Do not call it again unless they ask.")
		case reply.Fault != "":
			return nil, faultf(toolFailed, "%.2000s", reply.Message)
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
	err := json.NewDecoder(io.LimitReader(connection, wire.MaxMessageBytes)).Decode(&reply)
	return reply, err
}
