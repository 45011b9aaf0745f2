package evidence_test

import (
	"math"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
)

func recordOf(events ...event.Event) *evidence.Record {
	return evidence.Of(event.Session{Root: "/shop", Events: events}, nil, math.MaxInt)
}

func ran(command string, exit int, output string) event.Event {
	e := event.Event{Kind: event.Command, CallID: command, Text: command, Status: event.OK, Exit: exit, Output: output}
	if exit != 0 {
		e.Status = event.Failed
	}
	return e
}

// results describes the runs that are no by-product.
func results(r *evidence.Record) string {
	var all []string
	for _, run := range r.Runs {
		text := strings.TrimSpace(string(run.Kind) + " " + string(run.Result))
		if run.Misfired {
			text += " to start"
		}
		if run.ByHook {
			text += " in a hook"
		}
		if !run.Implied {
			all = append(all, text)
		}
	}
	return strings.Join(all, ", ")
}

func TestResults(t *testing.T) {
	for _, c := range []struct {
		command      string
		exit         int
		output, want string
	}{
		// A summary that is understood only in part
		{"mix test | tail -1", 0, "4 tests, 0 failures, 2 mislaid", "test unknown"},
		{"mix test", 0, "4 tests, 0 failures, 2 mislaid", "test passed"},
		{"mix test", 2, "4 tests, 0 failures, 2 mislaid", "test unknown"},
		{"deno test", 0, "ok | 0 passed | 2 mislaid", "test unknown"},
		{"deno test", 1, "ok | 0 passed | 2 mislaid", "test failed"},
		{"cargo test | tail -3", 0, "test result: FAILED. 2 passed; 0 failed", "test unknown"},
		{"python -m unittest 2>&1 | grep Ran", 0, "Ran 3 tests in 0.1s", "test unknown"},
		{"./smoke.sh || true", 0, "3 passed (2 crashed)", "test unknown"},
		// Behind a pipe
		{"pytest | tail -1", 0, "1 failed, 4 passed in 0.2s", "test failed"},
		{"pytest | tail -1", 0, "", "test unknown"},
		{"tsc --noEmit | tail", 0, "", "types passed"},
		{"npm run typecheck | tail", 0, "> shop@1.0.0 typecheck\n> tsc --noEmit", "types passed"},
		{"tsc --noEmit | grep 'error TS'", 1, "", "types passed"},
		{"tsc --noEmit | grep cart.ts", 1, "", "types unknown"},
		{"tsc --noEmit | grep -c error", 0, "12", "types unknown"},
		{"tsc --noEmit >/dev/null; echo done", 0, "done", "types unknown"},
		{"cargo build 2>&1 | tail -1", 0, "   |     ^^^^", "build unknown"},
		{"cargo clippy 2>&1 | tail -1", 0, "Finished `dev` profile target(s) in 2s", "lint passed"},
		{"go test ./... | grep -v ^ok", 1, "", "test passed"},
		{"./gradlew test | tail", 0, "BUILD SUCCESSFUL in 3s", "test passed"},
		{"./gradlew test | tail", 0, "BUILD FAILED in 3s", "test failed"},
		{"go vet ./... | tail; echo == log; cat app.log", 0, "== log\nfatal: no disk", "lint passed"},
		{"gofmt -l .", 0, "cart/cart.go", "format failed"},
		{"gofmt -l .", 0, "", "format passed"},
		// An echoed exit status
		{`make test >out.txt; echo "status $?"`, 0, "status 0", "test passed"},
		{`make test >out.txt; echo "status $?"`, 0, "status 2", "test failed"},
		{`make test | tail -1; echo "status $?"`, 0, "bye\nstatus 0", "test unknown"},
		{`make test | tail -1; echo "status ${PIPESTATUS[0]}"`, 0, "bye\nstatus 1", "test failed"},
		{`make lint; echo "rc=$?"; make test; echo "rc=$?"`, 0, "rc=1\nrc=0", "lint failed, test passed"},
		// Several stages
		{"cargo fmt --check && cargo test", 101, "test result: FAILED. 1 passed; 1 failed; 0 ignored", "format passed, test failed"},
		{"ruff check && pytest", 1, "cart.py:1:1: F401 unused", "lint failed"},
		{"cargo fmt && make", 2, "something broke", "format unknown, build failed"},
		{"make lint && make test", 2, "something broke", "lint unknown, test unknown"},
		{"npm test", 1, "> node --test\n> prettier --check .\n[warn] Code style issues found in 1 file.", "test unknown"},
		{"npm test", 2, "> tsc\ncart.ts(1,1): error TS2304: no such name", "test failed"},
		// The command itself fails
		{"pytest --fast", 4, "pytest: error: unrecognized arguments: --fast", "test failed to start"},
		{"mypy . 2>&1 | tail", 0, "bash: line 1: mypy: command not found", "types failed to start"},
		{"go build ./... && go test ./...", 1, "go: cannot find main module", "build failed to start"},
		{"pytest", 2, "E   ModuleNotFoundError: No module named 'cart'", "test failed"},
		// No checks
		{"/tmp/shop-test frobnicate", 1, "no such verb", ""},
		{"python seed-test-data.py", 1, "no database", ""},
		// Hooks
		{"git commit -m x", 0, "ruff.....Passed\nmypy.....Passed\n[main 1a2b3c4] x", "lint passed in a hook, types passed in a hook"},
		{"git commit -m x", 1, "ruff.....Failed\nflake8.....Passed\nmypy.....Passed", "lint failed in a hook, types passed in a hook"},
		{"git commit -m x", 0, "[STARTED] Running tasks for staged files...\n[COMPLETED] eslint --fix\n[main 1a2b3c4] x", "lint passed in a hook"},
		{"git push", 1, "✔️ lint (0.4 seconds)\n🥊 test (2.1 seconds)\nerror: failed to push", "lint passed in a hook, test failed in a hook"},
		{"git commit -m x", 0, "3 pass\n0 fail\n$ tsc --noEmit\n[main 1a2b3c4] x", "test passed in a hook, types passed in a hook, build passed in a hook"},
		{"git commit -m x && git log -1", 0, "[main 1a2b3c4] x\n    9 passed in 0.1s", ""},
	} {
		if got := results(recordOf(ran(c.command, c.exit, c.output))); got != c.want {
			t.Errorf("%s, printing %q: got %q, want %q", c.command, c.output, got, c.want)
		}
	}
}

func TestABackgroundRunGetsItsResultFromALaterRead(t *testing.T) {
	started := event.Event{Kind: event.Command, Text: "tsc --noEmit | tail", Status: event.OK, Target: "b1"}
	if got := results(recordOf(started)); got != "types unknown" {
		t.Errorf("unread: %s", got)
	}
	if got := results(recordOf(started, ran("cat /tmp/b1.output; git status", 0, "a.ts(1,1): error TS1005: no"))); got != "types failed" {
		t.Errorf("read: %s", got)
	}
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		run, other string
		want       bool
	}{
		{"pytest -q", "pytest -q test_tax.py", true},
		{"pytest -q test_tax.py", "pytest -q", false},
		{"pytest test_tax.py", "pytest test_tax.py::test_rate", true},
		{"pytest test_tax.py::test_rate", "pytest test_tax.py", false},
		{"pytest test_cart.py", "pytest test_tax.py", false},
		{"pytest tests/ -p no:cacheprovider", "pytest", true},
		{"pytest -k tax", "pytest", false},
		{"cd /shop && pytest api/tests", "cd api && pytest", true},
		{"cd web && npm test", "cd api && npm test", false},
		{"go test ./tools", "pytest", false},
		{"go test ./...", "pytest", false},
		{"go test ./...", "go test ./pkg -run X", true},
		{"go test ./pkg/...", "go test ./pkg/tax -run X", true},
		{"go test ./pkg -run Y", "go test ./pkg -run X", false},
		{"uv run tox", "uv run tox -e py3 -- tests/ -x", true},
		{"make test", "pytest test_tax.py", true},
		{"npm test", "pnpm run test:api", true},
		{"npm run test:web", "npm run test:api", false},
		{"pnpm --filter web test", "pnpm --filter api test", false},
		{"npx vitest run", "npm test", true},
		{"cargo test -p tax", "cargo test -p tax rates", true},
		{"ruff check", "flake8", false},
		{"ruff check", "pytest", false},
	} {
		run, other := recordOf(ran(c.run, 0, "")).Runs[0], recordOf(ran(c.other, 1, "")).Runs[0]
		if got := run.Covers(other); got != c.want {
			t.Errorf("%q covers %q: got %v", c.run, c.other, got)
		}
	}
}
