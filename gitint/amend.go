package gitint

import (
	"os"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

// HeadMessage returns the message of the last commit, or "" if there is none.
func (r *Repo) HeadMessage() string { return r.headAs("%B") }

// ReusesAuthorDate reports whether the commit whose hook this is has HEAD's author date, as an amend does unless told otherwise.
func (r *Repo) ReusesAuthorDate() bool {
	date, inHook := strings.CutPrefix(os.Getenv("GIT_AUTHOR_DATE"), "@")
	return inHook && date == r.headAs("%ad")
}

func (r *Repo) headAs(format string) string {
	out, _ := r.git("log", "-1", "--no-show-signature", "--encoding=UTF-8", "--date=raw", "--format=format:"+format, "HEAD", "--")
	return out
}

// Amended returns the whole change of the commit that would replace HEAD with what is staged.
func (r *Repo) Amended() ([]diff.File, error) {
	base, err := r.treeOrEmpty("HEAD^")
	if err != nil {
		return nil, err
	}
	return r.rawDiff("diff-index", "--cached", "--ita-invisible-in-index", base)
}
