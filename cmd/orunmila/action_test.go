package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestAction(t *testing.T) {
	params := integrationParams(t, "testdata/action")
	params.Cmds["pull"], params.Cmds["act"], params.Cmds["examples"] = openPullRequest, runAct, copyExamples
	params.Cmds["amend"] = amendEvent
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		server := httptest.NewServer(githubAPI(filepath.Join(env.WorkDir, "api")))
		env.Defer(server.Close)
		env.Setenv("API", server.URL)
		return setup(env)
	}
	testscript.Run(t, params)
}

// githubAPI answers the job's token with the files of a folder.
func githubAPI(folder string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer job-token" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.FileServer(http.Dir(folder)).ServeHTTP(w, r)
	}
}

// amendEvent is `amend FIELDS`: it adds JSON fields to the event.
func amendEvent(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.Getenv("GITHUB_EVENT_PATH")
	ts.Check(os.WriteFile(path, []byte("{"+args[0]+","+ts.ReadFile(path)[1:]), 0o644))
}

// checkOutMerge does what GitHub and actions/checkout do: a trial merge, fetched one commit deep.
const checkOutMerge = `set -e
rm -rf "$WORK/server" "$WORK/job" "$WORK/summary.md" "$WORK/outputs"
git clone -q "$WORK/origin.git" "$WORK/server"
cd "$WORK/server"
git fetch -q "$HEAD_REPO" "$0"
git rev-parse FETCH_HEAD "$(git rev-list --max-parents=0 HEAD)"
git rev-list --count HEAD..FETCH_HEAD
git merge -q --no-ff -m 'Merge into main' FETCH_HEAD >/dev/null
git push -q -f origin HEAD:refs/pull/1/merge
git init -q "$WORK/job"
cd "$WORK/job"
git remote add origin "file://$WORK/origin.git"
git fetch -q --depth=1 origin refs/pull/1/merge:refs/remotes/pull/1/merge
git checkout -q --detach FETCH_HEAD`

// openPullRequest is `pull BRANCH TITLE [BODY]`. It proposes a branch of origin.git (or of $FORK) for main, with $LABELS, and
// enters the job's checkout, on a machine with no ledger. The event's base.sha is stale, as GitHub's can be.
func openPullRequest(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	origin := filepath.Join(work, "origin.git")
	ts.Setenv("HEAD_REPO", cmp.Or(ts.Getenv("FORK"), origin))
	ts.Check(ts.Chdir(work))
	ts.Check(ts.Exec("sh", "-c", checkOutMerge, args[0]))
	facts := strings.Fields(ts.ReadFile("stdout"))
	type end struct {
		SHA  string            `json:"sha"`
		Ref  string            `json:"ref"`
		Repo map[string]string `json:"repo"`
	}
	type label struct {
		Name string `json:"name"`
	}
	pr := struct {
		Labels  []label `json:"labels"`
		Number  int     `json:"number"`
		Title   string  `json:"title"`
		Body    *string `json:"body"`
		Commits int     `json:"commits"`
		Head    end     `json:"head"`
		Base    end     `json:"base"`
	}{Number: 1, Title: args[1], Head: end{facts[0], args[0], map[string]string{"clone_url": ts.Getenv("HEAD_REPO")}}, Base: end{facts[1], "main", map[string]string{"clone_url": origin}}}
	pr.Commits, _ = strconv.Atoi(facts[2])
	for name := range strings.FieldsFuncSeq(ts.Getenv("LABELS"), func(r rune) bool { return r == ',' }) {
		pr.Labels = append(pr.Labels, label{name})
	}
	if len(args) > 2 {
		body := strings.ReplaceAll(args[2], `\n`, "\r\n")
		pr.Body = &body
	}
	event, err := json.Marshal(pr)
	ts.Check(err)
	ts.Check(os.WriteFile(filepath.Join(work, "event.json"), []byte(`{"pull_request":`+string(event)+"}"), 0o644))
	for name, path := range map[string]string{"GITHUB_EVENT_PATH": "event.json", "GITHUB_STEP_SUMMARY": "summary.md", "GITHUB_OUTPUT": "outputs", "ORUNMILA_HOME": "runner"} {
		ts.Setenv(name, filepath.Join(work, path))
	}
	ts.Setenv("HEAD_SHA", facts[0])
	ts.Check(ts.Chdir(filepath.Join(work, "job")))
}

// runAct is `act WORKFLOW [EVENT]`. Jobs run on this machine, with $WORK/source as our action and $WORK/stubs as GitHub's.
func runAct(ts *testscript.TestScript, negated bool, args []string) {
	work := ts.Getenv("WORK")
	command := []string{"act", append(args, "pull_request")[1], "-W", ts.MkAbs(args[0]), "-e", filepath.Join(work, "event.json"), "-P", "ubuntu-latest=-self-hosted",
		"--container-daemon-socket", "-", "--no-cache-server", "--action-offline-mode", "--env", "WORK=" + work}
	for name, dir := range map[string]string{"orunmila-dev/orunmila@main": "source", "actions/cache@v5": "stubs/cache", "actions/setup-go@v7": "stubs/setup-go", "actions/upload-artifact@v7": "stubs/upload-artifact",
		"github/codeql-action@v4": "stubs/codeql", "anthropics/claude-code-action@v1": "stubs/claude"} {
		command = append(command, "--local-repository", name+"="+filepath.Join(work, dir))
	}
	if offline := []string{"unshare", "--map-root-user", "--net"}; exec.Command(offline[0], offline[1], offline[2], "true").Run() == nil {
		command = append(offline, command...)
	}
	ts.Setenv("ACT_DISABLE_VERSION_CHECK", "1")
	if err := ts.Exec(command[0], command[1:]...); (err != nil) != negated {
		ts.Fatalf("act ended with %v", err)
	}
}

// copyExamples is `examples DIR`: it writes each whole workflow in docs/ci.md to DIR, as 1.yml, 2.yml and so on,
// its policies as policy1.txt and so on, and its script as 1.sh.
func copyExamples(ts *testscript.TestScript, _ bool, args []string) {
	page, err := os.ReadFile("../../docs/ci.md")
	ts.Check(err)
	ts.Check(os.MkdirAll(ts.MkAbs(args[0]), 0o755))
	for name, start := range map[string]string{"%d.yml": "yaml\n(name: ", "policy%d.txt": "yaml\n([^n]", "%d.sh": "sh\n("} {
		for i, match := range regexp.MustCompile("(?s)```"+start+".*?)```").FindAllSubmatch(page, -1) {
			ts.Check(os.WriteFile(filepath.Join(ts.MkAbs(args[0]), fmt.Sprintf(name, i+1)), match[1], 0o644))
		}
	}
}
