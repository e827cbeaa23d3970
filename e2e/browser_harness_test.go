//go:build linux

package e2e

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// browser is a tab of a real Chromium that reaches only loopback, which every name under .test leads to.
type browser struct {
	t    testing.TB
	tab  context.Context //nolint:containedctx // it is how chromedp names a tab
	base string
	// close ends the browser before the test does.
	close func()

	mu         sync.Mutex
	complaints []string
	question   string // of the last confirm()
	tolerant   bool   // the console is not judged, since the page is not ours
}

// newBrowser fails the test for anything that is left in the console, and agrees to every confirm().
func newBrowser(t testing.TB, base string, options ...chromedp.ExecAllocatorOption) *browser {
	t.Helper()
	program := need(t, "chromium")
	home := must[string](t)(os.MkdirTemp("", "mcpdesk-chromium")) // its helpers may still write while a test's own folder is removed
	options = slices.Concat(chromedp.DefaultExecAllocatorOptions[:], options)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(options,
		chromedp.ExecPath(program), chromedp.NoSandbox, chromedp.NoInheritEnv, chromedp.Env("HOME="+home, "PATH=/usr/bin:/bin"), chromedp.WindowSize(1100, 800),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	tab, closeTab := chromedp.NewContext(allocator)
	b := &browser{t: t, tab: tab, base: base, close: func() { closeTab(); stop() }}
	check(t, chromedp.Do(tab))
	console, dialogs := chromedp.Console(tab), chromedp.Events(tab, page.JavascriptDialogOpening)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			if message.Type == "error" || message.Type == "warning" || message.Type == chromedp.ConsoleException {
				b.complain(message.Text + " " + message.URL)
			}
		}
	})
	listening.Go(func() {
		for dialog, err := range dialogs {
			if err != nil {
				return
			}
			if dialog.Type != "confirm" {
				b.complain("a script showed " + dialog.Message)
			}
			b.mu.Lock()
			b.question = dialog.Message
			b.mu.Unlock()
			_, _ = chromedp.Call(tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true}) // the test then waits in vain
		}
	})
	t.Cleanup(func() {
		b.close()
		listening.Wait()
		os.RemoveAll(home)
		if len(b.complaints) > 0 && !b.tolerant {
			t.Errorf("in the console:\n%s", strings.Join(b.complaints, "\n"))
		}
	})
	return b
}

func (b *browser) complain(complaint string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.complaints = append(b.complaints, complaint)
}

func (b *browser) lastQuestion() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.question
}

// wantComplaint takes one that the test has provoked out of the console.
func (b *browser) wantComplaint(part string) {
	b.t.Helper()
	eventually(b.t, "the console to say "+part, func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		before := len(b.complaints)
		b.complaints = slices.DeleteFunc(b.complaints, func(complaint string) bool { return strings.Contains(complaint, part) })
		return len(b.complaints) < before
	})
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, 30*time.Second)
	defer cancel()
	check(b.t, chromedp.Do(ctx, steps...))
}

func (b *browser) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.base + path))
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// fill types over what a field holds.
func (b *browser) fill(selector, text string) {
	b.t.Helper()
	b.eval(fmt.Sprintf("document.querySelector(%q).value = ''", selector))
	b.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

// typeOn adds to the end of what a field holds.
func (b *browser) typeOn(selector, text string) {
	b.t.Helper()
	const moveToEnd = "(field => { field.focus(); field.selectionStart = field.value.length })"
	b.eval(fmt.Sprintf("%s(document.querySelector(%q))", moveToEnd, selector))
	b.do(chromedp.KeyEvent(text))
}

func (b *browser) value(selector string) string {
	b.t.Helper()
	return b.eval(fmt.Sprintf("document.querySelector(%q).value", selector))
}

func (b *browser) wantValue(selector, want string) {
	b.t.Helper()
	if got := b.value(selector); got != want {
		b.t.Errorf("%s holds %q, want %q", selector, got, want)
	}
}

func (b *browser) try(script string) (string, error) {
	ctx, cancel := context.WithTimeout(b.tab, 30*time.Second)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string]("(async () => String(await ("+script+")))()", chromedp.EvalAwaitPromise))
}

func (b *browser) eval(script string) string {
	b.t.Helper()
	return must[string](b.t)(b.try(script))
}

// await waits until what a selector finds shows a text, and returns all that it shows.
func (b *browser) await(selector, part string) (text string) {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(text, part); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("%s never showed %q, but:\n%s", selector, part, text)
		}
		text, _ = b.try(fmt.Sprintf("[...document.querySelectorAll(%q)].map((e) => e.innerText).join('\\n')", selector)) // it fails while a page loads
	}
	return text
}

// signIn goes by way of a page that needs it, and uses the keyboard alone.
func (b *browser) signIn(path, user, password string) {
	b.t.Helper()
	b.open(path)
	b.await("h1", "Sign in")
	b.fill("[name=username]", user)
	b.do(chromedp.KeyEvent("\t" + password + "\r"))
	b.await("header", "Sign out")
	b.settle()
}

// settle waits for the page's scripts.
func (b *browser) settle() {
	eventually(b.t, "the page to load", func() bool {
		state, _ := b.try("document.readyState")
		return state == "complete"
	})
}
