package gitint

import (
	"os"
	"path/filepath"
	"strings"
)

// HeadID returns the commit that HEAD names, or "" before the first. Unless its branch is packed, that starts no process.
func (r *Repo) HeadID() string {
	head, _ := os.ReadFile(filepath.Join(r.GitDir, "HEAD"))
	if branch, attached := strings.CutPrefix(string(head), "ref: "); attached {
		head, _ = os.ReadFile(resolve(r.CommonDir, branch))
	}
	if id := strings.TrimSpace(string(head)); id != "" && strings.Trim(id, "0123456789abcdef") == "" {
		return id
	}
	return r.revision("HEAD")
}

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
