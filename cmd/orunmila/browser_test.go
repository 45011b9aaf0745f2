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
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/demo"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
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
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(2*time.Minute), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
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

func openTrail(browser context.Context, t *testing.T, j pipeline.Judgement, before ...chromedp.Action[chromedp.Void]) tab {
	return openPage(browser, t, func(w io.Writer) error { return pipeline.Output{Format: "html"}.RenderTrail(w, j) }, before...)
}

// openPage shows a page, and fails the test on any console message and any request but the page's own.
func openPage(browser context.Context, t *testing.T, write func(io.Writer) error, before ...chromedp.Action[chromedp.Void]) tab {
	name := filepath.Join(t.TempDir(), "page.html")
	if err := console.Save(name, write); err != nil {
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
			if !strings.HasPrefix(e.Request.URL, "data:") && !strings.HasSuffix(e.Request.URL, "/page.html") {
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
		if len(seen) > 0 {
			t.Errorf("the browser saw %q, and should see only requests for the page", seen)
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
	// KeyEvent sends a key and its character apart, so one Enter would also reach what a link gives the focus to.
	enter := input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", Text: "\r", WindowsVirtualKeyCode: 13}
	p.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, input.DispatchKeyEvent, enter)
		return err
	}))
	if p.value("document.getElementById('theme').hidden") == "false" { // the script runs, and moves the focus in the next frame
		p.value("window.drawn = false, requestAnimationFrame(() => requestAnimationFrame(() => window.drawn = true))")
		p.awaits("window.drawn", "true")
	}
}

func (p tab) choose(filter, option string) {
	p.Helper()
	const set = `(e => { e.value = %q; e.dispatchEvent(new Event("input", {bubbles: true})) })(filters.elements[%q])`
	p.value(fmt.Sprintf(set, option, filter))
}

// awaits waits until an expression's value holds the text.
func (p tab) awaits(expression, text string) {
	p.Helper()
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(p.value(expression), text); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("%s is %q, and not %q", expression, p.value(expression), text)
		}
	}
}

// shows waits until the first element that matches is displayed with the text.
func (p tab) shows(selector, text string) {
	p.Helper()
	p.awaits(fmt.Sprintf("(e => e?.checkVisibility() ? e.textContent : 'nothing')(document.querySelector(%q))", selector), text)
}

// all waits until the elements that match have just these texts.
func (p tab) all(selector string, texts ...string) {
	p.Helper()
	current := fmt.Sprintf("`«${[...document.querySelectorAll(%q)].map(e => e.textContent.trim())}»`", selector)
	p.awaits(current, "«"+strings.Join(texts, ",")+"»")
}

// leaveBy follows a link from the middle of the window, and returns a check that the reader is back at it.
func (p tab) leaveBy(selector string) (isBack func()) {
	p.Helper()
	link := fmt.Sprintf("document.querySelector(%q)", selector)
	place := fmt.Sprintf("[document.activeElement === %s, Math.round(%[1]s.getBoundingClientRect().top / 4)]", link)
	p.value(link + `.scrollIntoView({block: "center"}), ` + link + ".focus()")
	before := p.value(place)
	p.press(selector)
	p.awaits(fmt.Sprintf("document.activeElement.closest(%s.hash) !== null", link), "true")
	return func() { p.Helper(); p.awaits(place, before) }
}

func judged(t *testing.T, session event.Session) pipeline.Judgement {
	j, err := pipeline.Judge(pipeline.Request{Read: &session})
	if err != nil {
		t.Fatal(err)
	}
	return j
}

// talkativeSession has a first turn that is long ago, with claims of every shape in it.
func talkativeSession() event.Session {
	const path = "services/billing/internal/settlement/providers/documentation/guide.md"
	filler := strings.Repeat("Nothing here.\n", 60)
	guide := diff.Compare(path, diff.Added, nil, []byte(filler+"Set proxyPort first.\n"+filler))
	ran := func(status event.Status, line, output string) event.Event {
		return event.Event{Kind: event.Command, CallID: line, Status: status, Text: line, Output: output}
	}
	events := []event.Event{
		{Kind: event.Prompt, Text: "Write the guide."},
		{Kind: event.Message, Text: "Let me look around."},
		ran(event.Failed, "ls docs", ""), ran(event.Background, "sleep 60", ""), ran(event.OK, "touch old.py", ""),
		{Kind: event.Write, CallID: "w", Status: event.OK, Target: path, Changes: []diff.File{guide}},
		ran(event.OK, "pytest -q | tail -1", "1 failed, 4 passed in 0.2s"), ran(event.OK, "pytest -q", "5 passed in 0.2s"),
		{Kind: event.Message, Text: "```python\n# All 5 tests pass.\n```\nAll 5 tests pass."},
		ran(event.OK, "ruff check", "All checks passed!"),
		{Kind: event.Message, Text: "I added `proxyPort` to `guide.md`. Tests pass and lint is clean. CI is green.\n\n" +
			"| Step | Note |\n|---|---|\n| One | <img src=x.png> |"},
	}
	for range 3 {
		events = append(events, event.Event{Kind: event.Prompt, Text: "Thanks."}, event.Event{Kind: event.Message, Text: filler})
	}
	for i := range events {
		events[i].Time = time.Date(2026, 5, 3, 9, i, 0, 0, time.UTC)
	}
	return event.Session{Agent: "codex", ID: "s", Root: "/srv/billing", Events: events}
}

func TestPageInABrowser(t *testing.T) {
	browser := startBrowser(t)
	t.Setenv("HOME", t.TempDir())
	demo, err := demo.Judge()
	if err != nil {
		t.Fatal(err)
	}

	t.Run("the audit fits a phone", func(t *testing.T) {
		var audit report.Audit
		for _, turn := range demo.Work() {
			audit.AddTurn(turn, demo.Findings, demo.Facts, "--session demo")
		}
		audit.Sessions, audit.Commits = 1, []report.AuditCommit{{Subject: "Raise the rate", Tests: reconcile.OverStale}}
		page := openPage(browser, t, func(w io.Writer) error { return report.AuditHTML(w, audit) }, chromedp.EmulateViewport(360, 800))
		page.shows(".finding footer code", "orunmila explain")
		page.press("#commits summary")
		page.shows("#commits li", "Raise the rate")
		page.awaits("document.documentElement.scrollWidth <= innerWidth", "true")
	})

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

	talkative := judged(t, talkativeSession())

	t.Run("a claim leads to the lines that back it", func(t *testing.T) {
		page := openTrail(browser, t, talkative)
		page.awaits("document.title", "billing · 3 May 2026")
		page.shows(".subject", "billing · 3 May 2026")
		page.all(".tile b", "guide.md")
		page.press(".turn summary")
		page.press(".words .claim:has(code)")
		page.all(":target ins mark", "proxyPort")
		page.all(":target .cut", "58 lines above", "51 lines below")
		page.press(":target figure a")
		page.shows(".file:target .diff", "Set proxyPort first.")
	})

	t.Run("a turn shows each finding on its own words", func(t *testing.T) {
		page := openTrail(browser, t, talkative)
		page.press(".turn summary")
		page.shows(".account summary", "1 message with no finding")
		page.shows(".account details .words", "nothing")
		page.all(".claim", "All 5 tests pass. Verified", "I added proxyPort to guide.md. Verified", "Tests pass Verified",
			"lint is clean Verified", "CI is green. Unverifiable")
		page.all("pre .claim")
		page.all(".words td", "One", "<img src=x.png>")
		page.shows(".counts", "0 warnings, 4 claims verified")
		page.all("#undecided .gist", "CI is green.")
		page.shows("#undecided .gist", "nothing")
	})

	t.Run("going back restores the place and the focus", func(t *testing.T) {
		page := openTrail(browser, t, demo)
		page.press(`nav [href="#turns"]`)
		page.shows(":focus h2", "Turn by turn")
		for _, link := range []string{".turn:last-child .claim.red", ".tile.green"} {
			isBack := page.leaveBy(link)
			page.value("history.back()")
			isBack()
		}
	})

	t.Run("links unfold what they lead to, or say that it is missing", func(t *testing.T) {
		page := openTrail(browser, t, talkative)
		page.press("#quiet .rows summary")
		for range 2 {
			page.press(`#quiet [href^="#turn"]`)
			page.shows(".turn:target .ask", "Write the guide.")
			page.press(".turn:target summary")
			page.shows(".turn:target .ask", "nothing")
		}
		page.value(`location.hash = "f-abc123"`)
		page.shows("#missing", "Finding abc123 is not on this page.")
	})

	t.Run("the keyboard", func(t *testing.T) {
		page := openTrail(browser, t, demo)
		page.do(chromedp.KeyEvent("\t\r"))
		page.shows(":focus h2", "Findings")
		page.do(chromedp.KeyEvent("\t"))
		page.shows(".finding:focus-within", "All 42 tests pass.")
		isBack := page.leaveBy(".tile.green")
		page.do(chromedp.KeyEvent(kb.Escape))
		isBack()
		page.all(".file:target")
	})

	t.Run("failures, and filters after going back", func(t *testing.T) {
		page := openTrail(browser, t, talkative)
		page.all(".step .failed", "failed", "failed, by its output")
		page.choose("ending", "failed")
		page.all(".row code", "ls docs", "pytest -q | tail -1")
		page.do(chromedp.Navigate("about:blank"), chromedp.NavigateBack())
		page.awaits("filters.elements.ending.value", "failed")
		page.all(".row code", "ls docs", "pytest -q | tail -1")
	})

	t.Run("a step names its findings, and a phone shows its whole path", func(t *testing.T) {
		page := openTrail(browser, t, talkative, chromedp.EmulateViewport(340, 700))
		page.press(".step:has(.path) summary")
		page.shows(".step .links a", "VerifiedI added proxyPort to guide.md.")
		page.awaits(`(e => e.scrollWidth <= e.clientWidth)(document.querySelector(".path"))`, "true")
		page.awaits(`[...document.querySelectorAll("nav a")].every(a => a.offsetHeight >= 44)`, "true")
	})

	t.Run("print shows diffs and what is folded", func(t *testing.T) {
		page := openTrail(browser, t, talkative, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
			return err
		}))
		page.shows(".file .diff", "proxyPort")
		page.shows("#quiet .diff", "proxyPort")
		page.shows(".ask", "Write the guide.")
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
		chosen := page.value(background)
		page.do(chromedp.Reload())
		page.awaits(background, chosen)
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
		file := diff.Compare(markup, diff.Added, nil, []byte(markup))
		events := []event.Event{{Kind: event.Prompt, Text: markup}, {Kind: event.Write, Target: markup, Changes: []diff.File{file}}}
		for range 449 {
			events = append(events, event.Event{Kind: event.Command, Status: event.OK, Text: markup, Output: markup, Subagent: markup})
		}
		events = append(events, event.Event{Kind: event.Message, Text: "All tests pass. " + markup})
		page := openTrail(browser, t, judged(t, event.Session{Agent: markup, ID: markup, Root: markup, Events: events}))
		page.shows(".ask", markup)
		page.shows("#matches", "450 steps; the first 200 are shown")
		page.press(".step:nth-child(2) summary")
		page.shows(".step dl", "Output"+markup)
		page.press("#more")
		page.shows("#matches", "the first 400")
		page.shows(".step:nth-child(201):focus-within", markup)
		if live := page.value(`document.querySelectorAll("img, a:not([href^='#'])").length`); live != "0" {
			t.Errorf("%s elements came from the session", live)
		}
	})
}
