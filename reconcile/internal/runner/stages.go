package runner

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

var (
	// dottedRow is pre-commit's and prek's, timedRow is lefthook's, and taggedRow is lint-staged's.
	dottedRow = lazy.Regexp(`^(.+?)\.{3,}(?:Passed|Failed)$`)
	timedRow  = lazy.Regexp(`^(?:✔️|✓|🥊|✗) +([\w:. -]+?)(?::.*)? \([\d.]+ seconds\)$`)
	taggedRow = lazy.Regexp(`^(?:\[COMPLETED\]|\[SUCCESS\]|\[FAILED\]|✔|✖) ([a-z].*?)(?: \[FAILED\]|:)?$`)
	failedRow = lazy.Regexp(`^(\[FAILED\]|✖|🥊|✗)|\.Failed$`)
)

// stageIn reads a row in which a hook manager says how one of its hooks ended. A hook of no known kind has the kind "".
func stageIn(l line, underLintStaged bool) (Sign, bool) {
	var row []string
	switch {
	case len(l.text) > longestVerdict:
	case strings.Contains(l.text, "...") && strings.HasSuffix(l.text, "ed"):
		row = dottedRow().FindStringSubmatch(l.text)
	case strings.HasSuffix(l.text, " seconds)"):
		row = timedRow().FindStringSubmatch(l.text)
	case underLintStaged:
		if tagged := taggedRow().FindStringSubmatch(l.text); tagged != nil && len(ChecksIn(tagged[1])) > 0 {
			row = tagged
		}
	}
	if row == nil {
		return Sign{}, false
	}
	return Sign{Kinds: kindsOfStage(row[1]), Failed: failedRow().MatchString(l.text), Line: l.text, Stage: true}, true
}

// kindsOfStage reads a hook's name, which is a command or a few words.
func kindsOfStage(name string) []Kind {
	name = strings.ToLower(name)
	if checks := ChecksIn(name); len(checks) > 0 && !strings.Contains(name, "format") {
		return checks[0].Kinds
	}
	// The last word that names a kind says most: "ruff format", "TypeScript type check".
	for _, word := range slices.Backward(terms.Parts(strings.NewReplacer(" ", "-", ":", "-").Replace(name))) {
		kind, known := taskWords(word)
		if tool, _ := knownTool([]string{word}); !known && len(tool.Kinds) > 0 {
			kind, known = tool.Kinds[0], true
		}
		// "check that tests are named well" runs no tests.
		if known && (kind != Test || len(strings.Fields(name)) <= 3 && !strings.Contains(name, "nam")) {
			return []Kind{kind}
		}
	}
	return []Kind{""}
}
