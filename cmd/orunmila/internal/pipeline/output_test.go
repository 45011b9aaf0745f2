package pipeline

import (
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/reconcile"
)

func TestEveryFormatIsRenderedWithoutSecrets(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	token := "ghp_" + strings.Repeat("a1B2", 9)
	var j Judgement
	j.Findings = []reconcile.Finding{{ID: "abc123", Outcome: reconcile.Phantom, Level: reconcile.Error, State: reconcile.Open,
		Quote: "Pushed with " + token, Summary: "no push was seen"}}
	for _, format := range []string{"text", "json", "markdown", "sarif", "html"} {
		var out strings.Builder
		if err := (Output{Format: format}).Render(&out, j); err != nil {
			t.Fatal(err)
		}
		if text := out.String(); strings.Contains(text, token) || !strings.Contains(text, "[secret]") || !strings.Contains(text, "abc123") {
			t.Errorf("%s:\n%s", format, text)
		}
	}
	if redactor, err := RedactorFor(j); err != nil || redactor.Text(token) != "[secret]" {
		t.Errorf("the redactor leaves a token in text (error: %v)", err)
	}
}
