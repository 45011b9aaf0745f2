package scan

import (
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/capture/internal/treetest"
)

func TestAnIgnoreListThatCannotBeReadIsNamed(t *testing.T) {
	for script, want := range map[string]string{
		"mkfifo .orunmila/ignore":                                   "not a regular file",
		"dd of=.orunmila/ignore bs=1 seek=200G count=0 2>/dev/null": "larger than 1 MiB",
		`printf 'a\000b\000' >.orunmila/ignore`:                     "not text",
	} {
		tree := treetest.New(t, "mkdir .orunmila; "+script)
		if _, err := IgnoredIn(tree.Root, t.TempDir()); err == nil || !strings.Contains(err.Error(), ".orunmila/ignore: "+want) {
			t.Errorf("%s: got %v", script, err)
		}
	}
}
