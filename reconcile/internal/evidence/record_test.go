package evidence_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/event"
)

func called(tool string) event.Event {
	return event.Event{Kind: event.Tool, CallID: tool, Tool: tool, Status: event.OK}
}

func TestActions(t *testing.T) {
	for _, c := range []struct {
		event event.Event
		want  string
	}{
		{ran("git commit -m x && git push", 0, ""), "commit passed, push passed"},
		{ran("git commit -m x && git push", 1, "nothing to commit"), "commit failed"},
		{ran("git commit -m x | tail -1", 0, "see above"), "commit unknown"},
		{ran("git commit -m x | tail -1", 0, " 2 files changed, 3 insertions(+)"), "commit passed"},
		{ran("git commit -m x | tail -1", 0, "husky - pre-commit script failed (code 1)"), "commit failed"},
		{ran("git commit -qm 'Round the tax'; git log --oneline -1", 0, "1a2b3c4 Round the tax"), "commit passed"},
		{ran("git commit -qm 'Round the tax'; git log --oneline -1", 0, "1a2b3c4 An older one"), "commit unknown"},
		{ran("git commit -nm x", 0, ""), "commit passed without hooks"},
		{ran("HUSKY=0 git push", 0, ""), "push passed without hooks"},
		{ran("git commit -m 'Document SKIP=lint'", 0, ""), "commit passed"},
		{ran("git merge topic", 0, ""), "merge passed, commit passed"},
		{ran("git merge topic", 1, "Automatic merge failed; fix conflicts"), "merge failed"},
		{ran("git merge --abort; git tag -l; git push --dry-run", 0, ""), ""},
		{ran("git pull --rebase", 0, ""), "rebase passed"},
		{ran("git tag v1.0.0", 0, ""), "release passed"},
		{ran("jj git push", 0, ""), "push passed"},
		{ran("gh pr comment 4 -b thanks", 0, ""), "issue passed"},
		{ran("gh api repos/a/b/pulls -f title=x", 0, ""), "pull request passed"},
		{ran("gh api repos/a/b/pulls/4/comments", 0, ""), ""},
		{ran("npm run deploy", 0, ""), "deploy passed"},
		{ran("bin/rails db:migrate", 0, ""), "migration passed"},
		{called("mcp__github__create_pull_request"), "pull request passed"},
		{called("mcp__github__add_issue_comment"), "issue passed"},
		{called("mcp__github__list_pull_requests"), ""},
	} {
		var got []string
		for _, action := range recordOf(c.event).Actions {
			text := string(action.Kind) + " " + string(action.Result)
			if action.SkipsHooks {
				text += " without hooks"
			}
			got = append(got, text)
		}
		if got := strings.Join(got, ", "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.event.CallID, got, c.want)
		}
	}
}

func TestBlindSpots(t *testing.T) {
	for _, c := range []struct {
		event       event.Event
		edits, runs bool
	}{
		{ran(`python -c 'print(open("a.json").read())'`, 0, "{}"), false, false},
		{ran(`python -c 'import cart; assert cart.total() == 0'`, 0, ""), false, true},
		{ran("curl localhost:3000; npm run dev; docker compose up -d", 0, ""), false, false},
		{ran("node tools/report.js", 0, ""), true, false},
		{ran("./ship.sh", 0, ""), true, true},
		{ran("./ship.sh", 0, "4 passed in 0.1s"), true, false},
		{ran("ssh box 'make test'", 0, ""), true, true},
		{ran("npx jest -u", 0, ""), true, false},
		{ran("rm -rf packages/legacy", 0, ""), true, false},
		{ran("rm -rf node_modules", 0, ""), false, false},
		{ran("git commit -m x", 0, "[main 1a2b3c4] x"), false, false},
		{ran("git commit -m x", 0, "ruff.....Passed\n[main 1a2b3c4] x"), false, false},
		{ran("git commit -m x", 0, "Running checks\n[main 1a2b3c4] x"), false, true},
		{ran("git commit -m x | tail -1", 0, " 1 file changed"), false, true},
		{event.Event{Kind: event.Command, Text: "npm install", Status: event.Unknown}, true, true},
		{called("mcp__helper__delegate"), true, true},
		{called("mcp__editor__replace_symbol"), true, false},
		{called("mcp__editor__find_symbol"), false, false},
		{called("mcp__web__browser_click"), false, false},
	} {
		var edits, runs bool
		for _, spot := range recordOf(c.event).BlindSpots {
			edits, runs = edits || spot.Edits, runs || spot.Runs
		}
		if edits != c.edits || runs != c.runs {
			t.Errorf("%s%s: hides edits %v, runs %v", c.event.Tool, c.event.Text, edits, runs)
		}
	}
}

func TestInheritedTurns(t *testing.T) {
	r := recordOf(
		event.Event{Kind: event.Prompt, Inherited: true}, event.Event{Kind: event.Message, Text: "old", Inherited: true},
		event.Event{Kind: event.Prompt, Inherited: true}, event.Event{Kind: event.Message, Text: "old", Inherited: true},
		event.Event{Kind: event.Message, Text: "new", Notes: []string{"a plan"}},
	)
	if first := r.Turns[0]; !first.Inherited || len(first.Messages) > 0 || len(r.BlindSpots) != 2 {
		t.Errorf("the copied turn is %+v, with %d blind spots", first, len(r.BlindSpots))
	}
	if second := r.Turns[1]; second.Inherited || !second.Automatic || len(second.Messages) != 1 || !slices.Equal(second.Notes, []string{"a plan"}) {
		t.Errorf("the continued turn is %+v", second)
	}
}

func TestAnInlineScriptEditsOnlyWhatItMayWrite(t *testing.T) {
	script := `python3 - <<'PY'
rates = open("rates.csv").read()
target = "tax.py"
open(target, "w").write("""load("prices.json")""".replace("old.txt", rates))
PY`
	if edits := recordOf(ran(script, 0, "")).Edits; len(edits) != 1 || edits[0].Path != "tax.py" {
		t.Errorf("got %d edits", len(edits))
	}
}
