package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/demo"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// startBrowser returns a headless Chromium that can look up no host.
func startBrowser(t *testing.T) context.Context {
	path := ""
	for _, name := range []string{os.Getenv("CHROME"), "chromium", "chromium-browser", "google-chrome"} {
		if found, err := exec.LookPath(name); err == nil && path == "" {
			path = found
		}
	}
	if path == "" && os.Getenv("CI") != "" {
		t.Fatal("no Chromium on PATH; .ci/install/chromium.sh installs it")
	} else if path == "" {
		t.Skip("no Chromium on PATH or in $CHROME, so the HTML report was not tested in a browser")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	browser, _ := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		_ = chromedp.Cancel(browser)
		stop()
	})
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

type tab struct {
	*testing.T
	ctx context.Context
}

// openTrail shows a judgement's page, and fails the test on any console message and any request but the page's own.
func openTrail(browser context.Context, t *testing.T, j pipeline.Judgement, before ...chromedp.Action[chromedp.Void]) tab {
	name := filepath.Join(t.TempDir(), "page.html")
	if err := console.Save(name, func(w io.Writer) error { return pipeline.Output{Format: "html"}.RenderTrail(w, j) }); err != nil {
		t.Fatal(err)
	}
	ctx, closeTab := chromedp.NewContext(browser)
	var lock sync.Mutex
	var seen []string
	err := chromedp.Listen(ctx, func(event any) {
		lock.Lock()
		defer lock.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, "data:") {
				seen = append(seen, "request for "+e.Request.URL)
			}
		case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown:
			seen = append(seen, fmt.Sprintf("%T", e))
		case *log.EventEntryAdded:
			seen = append(seen, e.Entry.Text)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	ctx, giveUp := context.WithTimeout(ctx, 3*time.Minute)
	t.Cleanup(func() {
		giveUp()
		closeTab()
		lock.Lock()
		defer lock.Unlock()
		if len(seen) != 1 || !strings.HasSuffix(seen[0], "/page.html") {
			t.Errorf("the browser saw %q, and should see only the request for the page", seen)
		}
	})
	page := tab{t, ctx}
	page.do(append(before, chromedp.Navigate("file://"+filepath.ToSlash(name)))...)
	return page
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

func (p tab) value(expression string) string {
	p.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		p.Fatal(err)
	}
	return result
}

// press follows a link or opens a fold with the keyboard, which unlike a click does not depend on scrolling having ended.
func (p tab) press(selector string) {
	p.Helper()
	p.value(fmt.Sprintf("document.querySelector(%q).focus()", selector))
	p.do(chromedp.KeyEvent("\r"))
}

func (p tab) choose(filter, option string) {
	p.Helper()
	p.value(fmt.Sprintf(`(e => { e.value = %q; e.dispatchEvent(new Event("input", {bubbles: true})) })(filters.elements[%q])`, option, filter))
}

// shows waits until the first element that matches is displayed with the text.
func (p tab) shows(selector, text string) {
	p.Helper()
	current := fmt.Sprintf("(e => e?.checkVisibility() ? e.textContent : 'nothing')(document.querySelector(%q))", selector)
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(p.value(current), text); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("%s shows %q, and not %q", selector, p.value(current), text)
		}
	}
}

func TestPageInABrowser(t *testing.T) {
	browser := startBrowser(t)
	t.Setenv("HOME", t.TempDir())
	demo, err := demo.Judge()
	if err != nil {
		t.Fatal(err)
	}

	t.Run("from the map to a file, its finding and its turn", func(t *testing.T) {
		page := openTrail(browser, t, demo, chromedp.EmulateViewport(1200, 6000))
		page.shows("h1", "Failed")
		page.do(chromedp.Click(chromedp.CSS(".tile.purple:not(.untouched)")))
		page.shows(".file:target ins", "verify_tls: false")
		page.press(".file:target .links a")
		page.shows(".finding:target", "config/production.yaml")
		page.press(`.finding:target a[href^="#turn"]`)
		page.shows(".turn:target .claim.red", "verify_signature")
		page.press(".claim.green")
		page.shows("#quiet details[open]:target figure", ".py")
	})

	t.Run("filters", func(t *testing.T) {
		page := openTrail(browser, t, demo)
		page.choose("channel", "network")
		page.shows("#matches", "1 of ")
		page.press(".step summary")
		page.shows(".step dl", "Touched by (inferred)shop/checkout.py\nconfig/production.yaml")
		page.choose("channel", "")
		page.choose("outcome", "unreported_failure")
		page.shows(".step", "by subagent")
		page.choose("outcome", "")
		page.do(chromedp.SendKeys(chromedp.CSS("[name=path]"), "refunds.py"))
		page.shows("#matches", "2 of ")
		page.choose("path", "")
		page.do(chromedp.SendKeys(chromedp.CSS("[name=text]"), "[NAME-defined"))
		page.shows("#matches", "1 of ")
		page.shows(".step", "mypy shop")
	})

	t.Run("a phone, in both themes", func(t *testing.T) {
		page := openTrail(browser, t, demo, chromedp.EmulateViewport(340, 700))
		if page.value("document.documentElement.scrollWidth <= innerWidth") != "true" {
			t.Error("the page scrolls sideways")
		}
		const background = "getComputedStyle(document.body).backgroundColor"
		before := page.value(background)
		if page.press("#theme"); page.value(background) == before {
			t.Errorf("the background stays %s", before)
		}
	})

	t.Run("scripts off", func(t *testing.T) {
		page := openTrail(browser, t, demo, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
			return err
		}))
		page.shows("#trail noscript p", "needs scripts")
		page.shows(".finding.error", "2 failed, 40 passed")
		page.press(".tile.green")
		page.shows(".file:target .diff", "def ")
	})

	t.Run("markup stays text, and a long trail comes in parts", func(t *testing.T) {
		const markup = `</script></pre>"><img src=x.png onerror=console.log(1)><a href=x.html>`
		events := []event.Event{{Kind: event.Prompt, Text: markup}, {Kind: event.Write, Target: markup, Changes: []diff.File{diff.Compare(markup, diff.Added, nil, []byte(markup))}}}
		for range 449 {
			events = append(events, event.Event{Kind: event.Command, Status: event.OK, Text: markup, Output: markup, Subagent: markup})
		}
		events = append(events, event.Event{Kind: event.Message, Text: "All tests pass. " + markup})
		j, err := pipeline.Judge(pipeline.Request{Read: &event.Session{Agent: markup, ID: markup, Events: events}})
		if err != nil {
			t.Fatal(err)
		}
		page := openTrail(browser, t, j)
		page.shows(".ask", markup)
		page.shows("#matches", "450 steps; the first 200 are shown")
		page.press(".step:nth-child(2) summary")
		page.shows(".step dl", "Output"+markup)
		page.press("#more")
		page.shows("#matches", "the first 400")
		if live := page.value(`document.querySelectorAll("img, a:not([href^='#'])").length`); live != "0" {
			t.Errorf("%s elements came from the session", live)
		}
	})
}
