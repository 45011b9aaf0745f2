package github

import (
	"context"
	"regexp"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint"
)

// mostSquashes bounds the fetches for a push of many commits.
const mostSquashes = 10

// unsquash lets each commit that GitHub squashed be judged as its pull request was. The commits that its message lists get
// their own diffs back, since a later one may have undone them, and its title loses the number, so that findings keep their ids.
func unsquash(ctx context.Context, repo *gitint.Repo, commits []gitint.Commit) {
	numbered := regexp.MustCompile(`\A(.*) \(#(\d+)\)\n`)
	for i := max(0, len(commits)-mostSquashes); i < len(commits); i++ {
		squash := &commits[i]
		title := numbered.FindStringSubmatch(squash.Message)
		if title == nil {
			continue
		}
		parents := repo.Parents(squash.ID)
		if len(parents) != 1 {
			continue
		}
		head, err := repo.FetchRef(ctx, "refs/pull/"+title[2]+"/head", "refs/remotes/pull/"+title[2]+"/head")
		if err != nil { // the number is an issue's
			continue
		}
		pr, err := proposalBetween(ctx, repo, parents[0], head)
		if err != nil {
			continue
		}
		squash.Message = strings.Replace(squash.Message, title[0], title[1]+"\n", 1)
		for _, each := range pr.Commits.Commits {
			if subject, _, _ := strings.Cut(each.Message, "\n"); !each.Merge && strings.Contains(squash.Message, "\n* "+subject) {
				files, _ := repo.Between(each.ID+"^", each.ID) // without them, its claims are set against the net diff
				squash.Squashed = append(squash.Squashed, files...)
			}
		}
	}
}
