package github

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// waiverSource finds the pull request that a finding came with. A merge group or a push does not hold it, so GitHub is asked.
type waiverSource struct {
	event   githubEvent
	commits []gitint.Commit
	// answers are kept by the path that was asked for. After a failure, nothing more is asked.
	answers map[string]pullRequest
	failure error
}

func (w *waiverSource) pullRequestOf(f reconcile.Finding) policy.PullRequest {
	if pr := w.event.PullRequest; pr != nil {
		return policy.PullRequest{Description: pr.Body, Labels: pr.labelNames(), AddedBy: w.event.addedBy()}
	}
	path := w.pathFor(f)
	if _, asked := w.answers[path]; !asked && w.failure == nil {
		w.answers[path], w.failure = fetchPullRequest(path)
	}
	return policy.PullRequest{Description: w.answers[path].Body, Labels: w.answers[path].labelNames()}
}

// pathFor goes by the queue's branch for a merge group, since GitHub ties no pull request to a queued squash.
// One push may bring several pull requests, so there it goes by the finding's own commit.
func (w *waiverSource) pathFor(f reconcile.Finding) string {
	commit := w.event.After
	if group := w.event.MergeGroup; group != nil {
		if number := regexp.MustCompile(`/pr-(\d+)-\w+$`).FindStringSubmatch(group.HeadRef); number != nil {
			return "pulls/" + number[1]
		}
		commit = group.HeadSHA
	}
	for _, each := range w.commits {
		if strings.HasSuffix(f.Source.Description, "commit "+each.ID[:7]) {
			commit = each.ID
		}
	}
	return "commits/" + commit + "/pulls"
}

// fetchPullRequest returns an empty one for a commit that came with none.
func fetchPullRequest(path string) (pr pullRequest, err error) {
	api, token := os.Getenv("GITHUB_API_URL"), input("TOKEN")
	if api == "" || token == "" {
		return pr, errors.New("the action has no token")
	}
	request, err := http.NewRequest(http.MethodGet, api+"/repos/"+os.Getenv("GITHUB_REPOSITORY")+"/"+path, nil)
	if err != nil {
		return pr, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Accept": {"application/vnd.github+json"}}
	response, err := (&http.Client{Timeout: 30 * time.Second}).Do(request)
	if err != nil {
		return pr, err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode != http.StatusOK:
		return pr, fmt.Errorf("GitHub answered %s; the job needs the permission `pull-requests: read`", response.Status)
	case strings.HasPrefix(path, "pulls/"):
		err = json.NewDecoder(response.Body).Decode(&pr)
		return pr, err
	}
	var all []pullRequest
	if err = json.NewDecoder(response.Body).Decode(&all); len(all) > 0 {
		pr = all[max(0, slices.IndexFunc(all, func(each pullRequest) bool { return each.MergedAt != "" }))]
	}
	return pr, err
}

func (pr pullRequest) labelNames() (names []string) {
	for _, label := range pr.Labels {
		names = append(names, label.Name)
	}
	return names
}

// addedBy credits the event's sender with the label or the lines that this event added. An event tells of no earlier ones.
func (e githubEvent) addedBy() map[string]string {
	added := map[string]string{e.Label.Name: e.Sender.Login}
	if edit := e.Changes.Body; edit != nil {
		earlier := reconcile.Waivers(edit.From)
		for _, line := range reconcile.Waivers(e.PullRequest.Body) {
			if !slices.Contains(earlier, line) {
				added[line.ID] = e.Sender.Login
			}
		}
	}
	return added
}

// problems explains each waiver that did not take effect.
func (w *waiverSource) problems(j pipeline.Judgement) (problems []string) {
	if w.failure != nil && j.Fails() {
		return []string{"Waivers could not be read: " + w.failure.Error() + "."}
	}
	for _, line := range reconcile.Waivers(cmp.Or(w.event.PullRequest, new(pullRequest)).Body) {
		i := slices.IndexFunc(j.Findings, func(f reconcile.Finding) bool { return f.ID == line.ID })
		why := "the policy accepts no waiver in a description"
		switch {
		case i < 0:
			why = "no finding has that id, which changes when its sentence does"
		case j.Findings[i].Level == reconcile.None || j.Findings[i].Level == reconcile.Note:
			continue
		case !j.Policy.Waivers.LabelOnly:
			why = "it gives no reason"
		}
		problems = append(problems, fmt.Sprintf("The waiver of `%.64s` has no effect: %s.", cmp.Or(line.ID, "?"), why))
	}
	return problems
}

// howToWaive is for a verdict that fails. A commit that was pushed without a pull request has nowhere to hold a waiver.
func (w *waiverSource) howToWaive(j pipeline.Judgement) string {
	if j.Count(reconcile.Error) == 0 || w.answers == nil {
		return ""
	}
	var ways []string
	if !j.Policy.Waivers.LabelOnly {
		ways = append(ways, fmt.Sprintf("add the line `%s %s REASON` to its description", reconcile.WaiverKey, j.Findings[0].ID))
	}
	if label := j.Policy.Waivers.Label; label != "" {
		ways = append(ways, "give it the label `"+label+"`, which waives all its errors")
	}
	if len(ways) == 0 {
		return "The policy allows no waivers."
	}
	advice := "To waive a false alarm in a pull request, " + strings.Join(ways, ", or ") + "."
	if w.event.PullRequest == nil {
		advice += " Then queue it, or run this job, again."
	}
	return advice
}
