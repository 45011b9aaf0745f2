// Package report renders a verdict. No format judges anything itself.
package report

import (
	"encoding/json"
	"io"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

const schemaVersion = 1

// JSON writes the verdict for programs. The same verdict gives the same bytes.
func JSON(w io.Writer, v policy.Verdict) error {
	return writeJSON(w, struct {
		SchemaVersion int                 `json:"schema_version"`
		Gate          string              `json:"gate"`
		Policy        string              `json:"policy"`
		Facts         reconcile.Facts     `json:"facts"`
		Findings      []reconcile.Finding `json:"findings"`
		Coverage      reconcile.Coverage  `json:"coverage"`
	}{schemaVersion, gate(v), v.Policy, v.Facts, append([]reconcile.Finding{}, v.Findings...), v.Coverage})
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func gate(v policy.Verdict) string {
	if v.Fails() {
		return "fail"
	}
	return "pass"
}
