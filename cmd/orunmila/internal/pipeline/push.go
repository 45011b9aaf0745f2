package pipeline

import (
	"fmt"
	"slices"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// addPush adds the commits that no remote has. It returns the revisions that remotes do have.
func addPush(repo *gitint.Repo, push gitint.Push, in *reconcile.Input) ([]string, error) {
	outgoing, err := repo.Outgoing(push)
	in.Change = reconcile.Pushed(console.Quantity(len(outgoing.Patches), "unpushed commit"), outgoing.Patches)
	if agent, session, inside := capture.AgentShell(); inside {
		in.Change.Committer = &reconcile.Committer{Agent: agent, Session: session}
	}
	for i, message := range outgoing.Messages { // they may disclose what a turn did not
		in.Descriptions = append(in.Descriptions, reconcile.Description{Name: fmt.Sprint("unpushed commit ", i+1), Text: message})
	}
	return outgoing.Published, err
}

// allowanceKey holds the verdict as well as the id, so that a finding which has since grown worse is a new one.
func allowanceKey(f reconcile.Finding) string {
	return fmt.Sprintf("%s:%s:%s", f.ID, f.Reason, f.Confidence)
}

// Allow notes the findings that a commit was let through with. They will not come up again when it is pushed.
func (j Judgement) Allow() error {
	var keys []string
	for _, f := range j.Findings {
		if f.Outcome.Accuses() && f.Source.Turn > 0 && f.Level != reconcile.Error {
			keys = append(keys, allowanceKey(f))
		}
	}
	return j.Repo.Allow(keys)
}

// newSinceCommit keeps the findings on turns that the commit gate has not let through.
func newSinceCommit(repo *gitint.Repo, findings []reconcile.Finding) []reconcile.Finding {
	allowed := repo.Allowed()
	return slices.DeleteFunc(findings, func(f reconcile.Finding) bool {
		return f.Source.Turn == 0 || f.Outcome.Accuses() && slices.Contains(allowed, allowanceKey(f))
	})
}

// withUnpushed adds the errors and warnings that a push of HEAD would meet.
func withUnpushed(r Request, j Judgement) (Judgement, error) {
	if len(j.Input.Sessions) == 0 || !j.Repo.HasRemote() {
		return j, nil
	}
	r.Push, r.MessageFile, r.LastTurn = &gitint.Push{Tips: []string{"HEAD"}}, "", false
	unpushed, err := Judge(r)
	added := slices.DeleteFunc(unpushed.Findings, func(f reconcile.Finding) bool {
		isShown := slices.ContainsFunc(j.Findings, func(shown reconcile.Finding) bool { return shown.ID == f.ID })
		return isShown || f.Level != reconcile.Error && f.Level != reconcile.Warning
	})
	if len(added) == 0 {
		return j, err
	}
	j.Include(unpushed.Result, added)
	j.Sort()
	j.Input.Sessions = append(j.Input.Sessions, unpushed.Input.Sessions...) // they tell what to redact
	return j, err
}
