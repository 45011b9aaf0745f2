package capture

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/orunmila-dev/orunmila/capture/internal/treetest"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// agentVariables say where agents keep their files, and that one of them started this process.
const agentVariables = "CLAUDE_CONFIG_DIR CLAUDE_PROJECT_DIR CLAUDECODE CLAUDE_CODE_SESSION_ID CODEX_HOME CODEX_SESSION_ID" +
	" CODEX_THREAD_ID GEMINI_CLI_HOME GEMINI_CLI" +
	" GEMINI_CLI_TRUST_WORKSPACE COPILOT_HOME COPILOT_CLI CURSOR_AGENT OPENCODE ANTIGRAVITY_AGENT CONTINUE_GLOBAL_DIR ORUNMILA_SESSION" +
	" ORUNMILA_HOME PI_SESSION_ID PI_CODING_AGENT_DIR PI_CODING_AGENT_SESSION_DIR"

// stage is a work tree, a home and a ledger that share nothing with the user's.
type stage struct {
	treetest.Tree
	t     testing.TB
	store Store
}

func newStage(t testing.TB) stage {
	tree := treetest.New(t, "printf 'def fee(n):\\n    return n\\n' >fee.py; mkdir api; touch api/app.py; commit")
	for name := range strings.FieldsSeq(agentVariables) {
		t.Setenv(name, "")
	}
	t.Chdir(tree.Root)
	return stage{Tree: tree, t: t, store: Store{Dir: filepath.Join(os.Getenv("HOME"), ".orunmila")}}
}

func (s stage) expand(text string) string {
	now := time.Now()
	return strings.NewReplacer("$ROOT", s.Root, "$HOME", os.Getenv("HOME"), "$SLUG",
		strings.NewReplacer("/", "-", "_", "-", ".", "-").Replace(s.Root[1:]),
		"$NOW", now.UTC().Format(time.RFC3339Nano), "$MS", strconv.FormatInt(now.UnixMilli(), 10), "␣␣", "  ").
		Replace(text)
}

func (s stage) append(name, text string) {
	s.t.Helper()
	name = s.expand(name)
	old, _ := os.ReadFile(name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(name, append(old, s.expand(text)...), 0o644); err != nil {
		s.t.Fatal(err)
	}
}

// hook delivers a line of the form "[EVENT] JSON".
func (s stage) hook(agent, line string) Answer {
	s.t.Helper()
	name, payload, _ := strings.Cut(line, "{")
	answer, err := s.store.Hook(agent, strings.TrimSpace(name), strings.NewReader(s.expand("{"+payload)))
	if err != nil {
		s.t.Fatalf("%s: %v", line, err)
	}
	return answer
}

func (s stage) describeAll() (text string) {
	s.t.Helper()
	refs, err := s.store.Sessions(s.Repo)
	if err != nil {
		s.t.Fatal(err)
	}
	for _, ref := range refs {
		session, err := ref.Load()
		if err != nil {
			s.t.Fatal(err)
		}
		if len(session.Events) > 0 {
			text += describeSession(session)
		}
	}
	return text
}

func describeSession(session event.Session) string {
	text := fmt.Sprintf("%s %s from %s", session.Agent, session.ID, strings.Join(session.Sources, "+"))
	if session.Partial {
		text += " (partial)"
	}
	for _, e := range session.Events {
		text += "\n" + describeEvent(e)
	}
	return text + "\n"
}

func describeEvent(e event.Event) string {
	words := []string{string(e.Kind)}
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	add(e.Status != "", "%s", e.Status)
	add(e.Exit != 0, "%d", e.Exit)
	add(e.Text != "", "%q", e.Text)
	add(e.Target != "", "@%s", e.Target)
	add(e.Kind == event.Command && e.Dir != "." && e.Dir != "", "in %s", e.Dir)
	add(e.Output != "", "> %q", e.Output)
	add(len(e.Changes) > 0, "[%s]", treetest.Describe(e.Changes))
	add(e.Clipped, "clipped")
	add(e.Contained, "contained")
	add(e.ByPerson, "by a person")
	add(e.Subagent != "", "by %s", e.Subagent)
	add(e.InputTokens > 0, "%d+%d tokens", e.InputTokens, e.OutputTokens)
	return strings.Join(words, " ")
}

func agentCases(t testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/agents/*/*.txtar")
	cases := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		cases[strings.TrimPrefix(filepath.ToSlash(path), "testdata/agents/")] = archive
	}
	return cases
}

// TestAgents plays each file in testdata/agents/ID. Its sections are taken in order:
//
//	hooks       payloads, one a line, after the event's name if the agent needs that
//	sh          a script that changes the work tree
//	PATH        text to append to a file, such as a transcript
//	want        the work tree's sessions; "want PATH" is that transcript alone, and "want stop" what the last Stop held
//
// Each case runs again with its files as a Windows editor saves them.
func TestAgents(t *testing.T) {
	tested := map[string]bool{}
	for name, archive := range agentCases(t) {
		agent, _, _ := strings.Cut(name, "/")
		tested[agent] = true
		t.Run(name, func(t *testing.T) { newStage(t).play(agent, archive, false) })
		t.Run(name+" resaved", func(t *testing.T) { newStage(t).play(agent, archive, true) })
	}
	for _, a := range adapters() {
		if !tested[a.ID] {
			t.Errorf("%s has no test data", a.ID)
		}
	}
}

func TestTheManualSaysHowEachAgentWasTried(t *testing.T) {
	page, err := os.ReadFile("../docs/agents.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range adapters() {
		_, rest, _ := strings.Cut(string(page), "\n| `"+a.ID+"` |")
		row, _, _ := strings.Cut(rest, "|\n")
		if told := strings.TrimSpace(row[strings.LastIndex(row, "|")+1:]); told != a.Tried || told == "" && a.ID != "generic" {
			t.Errorf("%s: the manual has %q, and the adapter %q", a.ID, told, a.Tried)
		}
	}
}

func (s stage) play(agent string, archive *txtar.Archive, resaved bool) {
	var stop *Stop
	for _, section := range archive.Files {
		text := string(section.Data)
		switch verb, object, _ := strings.Cut(section.Name, " "); verb {
		case "hooks":
			for line := range strings.Lines(text) {
				if answer := s.hook(agent, line); len(answer.Stops) > 0 {
					stop = answer.Stops[0]
				}
			}
		case "sh":
			s.Sh(s.expand(text))
		case "want":
			if got := s.describe(object, stop); got != s.expand(text) {
				s.t.Errorf("%s: got\n%s\nwant\n%s", section.Name, got, text)
			}
		default:
			if _, err := os.Stat(s.expand(section.Name)); resaved && err != nil {
				text = "\ufeff" + text
			}
			if resaved {
				text = strings.ReplaceAll(text, "\n", "\r\n") + "\r\n"
			}
			s.append(section.Name, text)
		}
	}
}

func (s stage) describe(what string, stop *Stop) string {
	switch {
	case what == "":
		return s.describeAll()
	case what == "stop" && stop == nil:
		return "no stop\n"
	case what == "stop":
		return describeSession(stop.Session)
	}
	session, err := ReadTranscript(s.expand(what), s.Root)
	if err != nil {
		return err.Error() + "\n"
	}
	return describeSession(session)
}
