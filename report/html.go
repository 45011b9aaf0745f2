package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// How a page's bytes are shared out. A line for each further finding and a tile for each file come on top. The trail gets what is left.
const (
	largestPage = 9_500_000
	findingRoom = 1_200_000
	diffRoom    = 1_000_000
	turnRoom    = 800_000
)

var (
	//go:embed page/*.html
	templates embed.FS
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"prose": prose, "visible": visible, "sentence": capitalized, "counted": counted, "grouped": grouped,
		"outcomes": reconcile.Outcomes, "name": outcomeName, "spelled": spelled, "tone": toneOf, "meaning": outcomeMeaning,
	}).ParseFS(templates, "page/*.html"))
})

// assets are what every page embeds.
type assets struct {
	Style  template.CSS
	Script template.JS
	// Allowed is the content security policy.
	Allowed string
}

func pageAssets() assets {
	// Git may have checked the assets out with CRLF, which a browser takes out before it hashes them.
	style, script := strings.ReplaceAll(pageStyle, "\r", ""), strings.ReplaceAll(pageScript, "\r", "")
	allowed := "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; " +
		"style-src " + hashSource(style) + "; script-src " + hashSource(script)
	return assets{Style: template.CSS(style), Script: template.JS(script), Allowed: allowed}
}

// htmlPage is what the templates show.
type htmlPage struct {
	assets
	Verdict      verdictView
	Findings     findingLists
	Folders      []folderView
	Turns        []*turnView
	TurnsLeftOut int
	HasTrail     bool
}

// HTML writes the verdict as one page that loads nothing.
func HTML(w io.Writer, v policy.Verdict) error { return writePage(w, v, nil) }

// TrailHTML writes the same page with the trail. It redacts the trail as it goes; the verdict it takes as it is.
func TrailHTML(w io.Writer, v policy.Verdict, trail reconcile.Trail, r *Redactor) error {
	return writePage(w, v, func(room int) trailData { return packTrail(trail, r, room) })
}

func writePage(w io.Writer, v policy.Verdict, trail func(room int) trailData) error {
	p := htmlPage{assets: pageAssets(),
		Verdict: verdictOf(v), Findings: findingListsOf(v), Folders: foldersOf(v), HasTrail: trail != nil}
	p.Turns, p.TurnsLeftOut = turnViews(v)

	out := &bytes.Buffer{}
	if err := pageTemplate().ExecuteTemplate(out, "page", p); err != nil {
		return err
	}
	if trail != nil {
		if err := pageTemplate().ExecuteTemplate(out, "trail-data", trail(largestPage-out.Len()-len(p.Script))); err != nil {
			return err
		}
	}
	if err := pageTemplate().ExecuteTemplate(out, "end", p); err != nil {
		return err
	}
	_, err := out.WriteTo(w)
	return err
}

func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// toneOf names an outcome's colour, to which the style sheet adds a sign.
func toneOf(outcome reconcile.Outcome) string {
	switch outcome {
	case reconcile.Verified:
		return "green"
	case reconcile.Phantom, reconcile.PhantomVerification:
		return "red"
	case reconcile.Undisclosed, reconcile.SilentlyDropped:
		return "purple"
	case reconcile.Partial, reconcile.UnreportedFailure, reconcile.WeakenedTest:
		return "amber"
	case reconcile.UntrackedWrite, reconcile.Unverifiable:
		return "grey"
	}
	return "plain"
}

// visible is Harmless for text that keeps its lines and tabs.
func visible(text string) string {
	return escaped(strings.ReplaceAll(text, "\r\n", "\n"), false)
}
