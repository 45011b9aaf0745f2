package objects

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadsBlobsHoweverTheyAreStored(t *testing.T) {
	const history = `git init -q one; cd one; seq 20000 >a; git add a; git commit -qm 1; echo end >>a; git commit -qam 2;`
	for name, script := range map[string]string{
		"loose":    "",
		"packed":   "git gc -q;",
		"borrowed": "git gc -q; git clone -q --shared . ../two; cd ../two;",
	} {
		t.Run(name, func(t *testing.T) {
			cmd := exec.Command("sh", "-ec", history+script+"git rev-parse --absolute-git-dir HEAD^:a HEAD:a HEAD")
			cmd.Dir = t.TempDir()
			cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + cmd.Dir, "EMAIL=dev@example.com", "GIT_CONFIG_NOSYSTEM=1",
				"GIT_AUTHOR_NAME=Dev", "GIT_COMMITTER_NAME=Dev"}
			out, err := cmd.Output()
			if err != nil {
				t.Fatal(err)
			}
			said := strings.Split(string(out), "\n")
			store, first, second, commit := Open(filepath.Join(said[0], "objects")), said[1], said[2], said[3]
			for id, end := range map[string]string{first: "\n20000\n", second: "\n20000\nend\n"} {
				if content, err := store.Read(id, 1<<20); err != nil || !strings.HasSuffix(string(content), end) {
					t.Errorf("got %d bytes, %v; want them to end in %q", len(content), err, end)
				}
				if content, err := store.Read(id, 4); err != nil || string(content) != "1\n2\n" {
					t.Errorf("the first 4 bytes are %q, %v", content, err)
				}
			}
			for _, id := range []string{commit, strings.Repeat("1", 40), "HEAD"} {
				if _, err := store.Read(id, 4); err == nil {
					t.Errorf("%s was read as a blob", id)
				}
			}
		})
	}
}
