package journal

import (
	"cmp"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// needs tells which sessions a verdict still rests on. It must be asked about the oldest first.
type needs struct {
	// findings are those on work that can still be committed, in any work tree.
	findings []reconcile.Finding
	// unjudged and witnessed are by the repository's common folder. witnessed means that a session
	// which stays has a settled finding. Any later one may be what settles it.
	unjudged  map[string]error
	witnessed map[string]bool
}

// needsOf judges every work tree of the holdings' repositories, since a session may have worked in any of them.
func needsOf(holdings []capture.Holding) *needs {
	n := &needs{unjudged: map[string]error{}, witnessed: map[string]bool{}}
	here, _ := gitint.Find(".") // if it has moved, no session knows where it is
	repos := []*gitint.Repo{here}
	for _, h := range holdings {
		repos = append(repos, h.Repo)
	}
	for _, repo := range repos {
		if repo == nil {
			continue
		} else if _, judged := n.unjudged[repo.CommonDir]; judged {
			continue
		}
		var err error
		for _, tree := range repo.WorkTrees() {
			findings, failure := findingsOnPending(tree)
			n.findings, err = append(n.findings, findings...), cmp.Or(err, failure)
		}
		n.unjudged[repo.CommonDir] = err
	}
	return n
}

// of returns why a holding must stay, or "".
func (n *needs) of(h capture.Holding) (why string) {
	if h.Session == nil {
		return ""
	}
	repo := ""
	if h.Repo != nil {
		repo = h.Repo.CommonDir
	}
	if err := n.unjudged[repo]; err != nil {
		return "its repository could not be judged (" + err.Error() + ")"
	}
	own := slices.DeleteFunc(slices.Clone(n.findings), func(f reconcile.Finding) bool {
		return f.Source.Agent != h.Session.Agent || f.Source.Session != h.Session.ID
	})
	switch open := slices.IndexFunc(own, pipeline.IsOpenAccusation); {
	case open >= 0:
		why = "finding " + own[open].ID + " is open on uncommitted work"
	case n.witnessed[repo]:
		why = "it may settle a finding of an earlier session that stays"
	case inMidTurn(h):
		why = "its turn has not ended"
	}
	if why != "" && slices.ContainsFunc(own, func(f reconcile.Finding) bool { return f.State == reconcile.Settled }) {
		n.witnessed[repo] = true
	}
	return why
}

// findingsOnPending judges all that could yet be committed or pushed from a work tree.
func findingsOnPending(repo *gitint.Repo) (findings []reconcile.Finding, err error) {
	staged, errStaged := repo.Staged()
	saved, errSaved := repo.WorkTree()
	stashed, errStashed := repo.Stashed()
	branches, errBranches := repo.Unmerged()
	if err = cmp.Or(errStaged, errSaved, errStashed, errBranches); err != nil {
		return nil, err
	}
	for _, work := range append(stashed, gitint.Shelved{Base: "HEAD", Files: staged}, gitint.Shelved{Base: "HEAD", Files: saved}) {
		found, failure := findingsOn(repo, work)
		findings, err = append(findings, found...), cmp.Or(err, failure)
	}
	var committed []reconcile.Finding
	for _, work := range branches {
		found, failure := findingsOn(repo, work)
		committed, err = append(committed, found...), cmp.Or(err, failure)
	}
	if repo.HasRemote() {
		j, failure := pipeline.Judge(pipeline.Request{Repo: repo, Push: &gitint.Push{Tips: []string{"HEAD"}}, OnInvalidPolicy: func(error) {}})
		committed, err = append(committed, j.Findings...), cmp.Or(err, failure)
	}
	// A commit's warnings were shown when it was made. Only an error could still stop its squash or its push.
	return append(findings, slices.DeleteFunc(committed, func(f reconcile.Finding) bool { return f.Level != reconcile.Error })...), err
}

func findingsOn(repo *gitint.Repo, work gitint.Shelved) ([]reconcile.Finding, error) {
	if len(work.Files) == 0 {
		return nil, nil
	}
	j, err := pipeline.Judge(pipeline.Request{Repo: repo, Shelved: &work, OnInvalidPolicy: func(error) {}})
	return j.Findings, err
}

func inMidTurn(h capture.Holding) bool {
	if time.Since(h.Modified) > time.Hour {
		return false
	}
	session, _ := h.Session.Load()
	for _, e := range slices.Backward(session.Events) {
		if e.Kind == event.Prompt || e.EndsTurn() {
			return e.Kind == event.Prompt
		}
	}
	return false
}
