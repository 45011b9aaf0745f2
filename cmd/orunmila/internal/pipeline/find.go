package pipeline

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// Find judges again to get a finding. The commit that showed it may have been a `commit -a`, or may have been blocked by its message.
func Find(r Request, id string) (Judgement, reconcile.Finding, error) {
	r.AlsoCommitted = true
	attempts := []Request{r}
	for i := 0; i < len(attempts); i++ {
		j, err := Judge(attempts[i])
		if err != nil {
			return j, reconcile.Finding{}, err
		}
		for _, f := range j.Findings {
			if f.ID == id {
				return j, f, nil
			}
		}
		if i == 0 && r.judgesNextCommit() {
			attempts = append(attempts, widened(r, j)...)
		} else if i == 0 && r.Range != "" { // an audit shows what a receipt states, whatever sessions are at hand
			r.WithoutSessions = true
			attempts = append(attempts, r)
		}
	}
	return Judgement{}, reconcile.Finding{}, fmt.Errorf("no finding has the id %q; `orunmila check --all` lists them", id)
}

// widened returns requests for the last commit and the last push that were tried, and for the latest sessions.
func widened(r Request, j Judgement) (wider []Request) {
	const mostSessions = 5
	message := filepath.Join(j.Repo.GitDir, "COMMIT_EDITMSG")
	if _, err := os.Stat(message); err == nil && r.MessageFile == "" {
		withMessage := r
		withMessage.MessageFile = message
		wider = append(wider, withMessage)
	}
	for _, push := range []gitint.Push{j.Repo.RefusedPush(), {Tips: []string{"HEAD"}}} {
		if len(push.Tips) > 0 {
			withPush := r
			withPush.Push = &push
			wider = append(wider, withPush)
		}
	}
	store, _ := capture.DefaultStore()
	refs, _ := store.Sessions(j.Repo)
	for _, ref := range refs[:min(len(refs), mostSessions)] {
		r.Session = ref.ID
		wider = append(wider, r)
	}
	return wider
}

// IsOpenAccusation reports whether a finding still holds something against the agent.
func IsOpenAccusation(f reconcile.Finding) bool {
	return f.State == reconcile.Open && f.Outcome.Accuses()
}
