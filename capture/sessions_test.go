package capture

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestTheInnermostAgentsShellIsNamed(t *testing.T) {
	s := newStage(t)
	want := func(agent, session string) {
		t.Helper()
		if gotAgent, gotSession, inside := AgentShell(); gotAgent != agent || gotSession != session || inside != (agent != "") {
			t.Errorf("got %q, %q, %v; want %q, %q", gotAgent, gotSession, inside, agent, session)
		}
	}
	age := func(agent string, by time.Duration) {
		files, _ := filepath.Glob(filepath.Join(s.store.treeDir(s.Repo), agent+".*.jsonl"))
		for _, file := range files {
			_ = os.Chtimes(file, time.Time{}, time.Now().Add(-by))
		}
	}
	want("", "")
	t.Setenv("PI_SESSION_ID", "p")
	want("pi", "p")
	t.Setenv("PI_SESSION_ID", "")
	t.Setenv("CODEX_THREAD_ID", "x")
	want("codex", "x")
	t.Setenv("CLAUDECODE", "1")
	t.Setenv("CLAUDE_CODE_SESSION_ID", "c")
	s.hook("claude-code", `{"session_id":"c","hook_event_name":"UserPromptSubmit","prompt":"Ask Codex."}`)
	s.hook("codex", `{"session_id":"x","hook_event_name":"UserPromptSubmit","prompt":"Commit."}`)
	age("claude-code", time.Minute)
	want("codex", "x")
	age("codex", time.Hour)
	want("claude-code", "c")
}

func TestTranscriptsOfOtherRepositoriesAreOpenedOnce(t *testing.T) {
	s := newStage(t)
	rollout := func(id, dir string) string {
		path := s.expand("$HOME/.codex/sessions/2026/03/04/rollout-" + id + ".jsonl")
		_ = os.Remove(path)
		s.append(path, fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"cwd":%q}}`, id, dir))
		return path
	}
	listed := func() (ids string) {
		refs, _ := s.store.Sessions(s.Repo)
		for _, ref := range refs {
			ids += ref.ID
		}
		return ids
	}
	for n := range 60 {
		rollout(fmt.Sprint(n), "/elsewhere")
	}
	first := rollout("first", "$ROOT")
	if got := listed(); got != "first" {
		t.Fatalf("got %q", got)
	}
	rollout("7", "$ROOT") // no real transcript changes its folder, so this shows that it is not read again
	rollout("second", "$ROOT/api")
	_ = os.Remove(first)
	if got := listed(); got != "second" {
		t.Errorf("got %q", got)
	}
}

func TestASessionIsFoundThroughASymbolicLink(t *testing.T) {
	s := newStage(t)
	s.Sh(`ln -s "$PWD" "$HOME/link"`)
	s.append("$HOME/.continue/sessions/a-1.json", `{"sessionId":"a-1","workspaceDirectory":"$HOME/link","history":[{"toolCallStates":[`+
		`{"toolCall":{"function":{"name":"Read"}},"status":"done","parsedArgs":{"filepath":"$HOME/link/fee.py"}}]}]}`)
	if got := s.describeAll(); !strings.HasSuffix(got, "read ok @fee.py\n") {
		t.Errorf("got %q", got)
	}
}

func TestAidersTurnsArePairedWithTheSentinel(t *testing.T) {
	s := newStage(t)
	typed := time.Now().Add(-time.Minute).Format(time.DateTime)
	s.append("$ROOT/.git/info/exclude", ".aider*\n")
	s.append("$ROOT/.aider.input.history", "\n# "+typed+".123456\n+Add a note.\n")
	whileWatching(t, s.store, s.Tree, DiskWatch{}, func() { s.Sh("echo Fees >note.md") })
	s.append(
		"$ROOT/.aider.chat.history.md",
		"# aider chat started at 2020-01-01 00:00:00\n\n#### Hello.  \n\nHello.\n\n#### Add a note.  \n\nAdded it.\n",
	)
	_ = os.Chtimes(".aider.chat.history.md", time.Time{}, time.Now().Add(time.Second))
	if got := s.describeAll(); !strings.HasSuffix(got, "message \"Added it.\"\ndisk [added note.md opaque]\nturn_end\n") ||
		!strings.Contains(got, "transcript+sentinel") {
		t.Errorf("got\n%s", got)
	}
}

func TestASessionKeepsAnIDThatNoFileCouldHave(t *testing.T) {
	s := newStage(t)
	s.hook("generic", `{"session":"jobs/1.2","event":"prompt","text":"Go."}`)
	if refs, _ := s.store.Sessions(s.Repo); len(refs) != 1 || refs[0].ID != "jobs/1.2" {
		t.Errorf("got %+v", refs)
	}
}
