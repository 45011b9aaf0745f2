package report

import (
	"html/template"
	"io"
	"strings"

	"github.com/orunmila-dev/orunmila/policy"
)

// HTML writes the verdict as one page that loads nothing.
func HTML(w io.Writer, v policy.Verdict) error {
	var text strings.Builder
	if err := Text(&text, v, TextOptions{All: true}); err != nil {
		return err
	}
	return template.Must(template.New("").Parse("<!doctype html><meta charset=utf-8><title>orunmila</title><pre>{{.}}</pre>\n")).Execute(w, text.String())
}
