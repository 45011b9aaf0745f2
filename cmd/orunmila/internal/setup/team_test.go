package setup

import (
	"os"
	"strings"
	"testing"
)

func TestWorkflowIsTheFirstInTheManual(t *testing.T) {
	for _, name := range []string{"README.md", "docs/ci.md"} {
		page, err := os.ReadFile("../../../../" + name)
		if err != nil {
			t.Fatal(err)
		}
		_, rest, _ := strings.Cut(string(page), "```yaml\n")
		if documented, _, _ := strings.Cut(rest, "```"); documented != teamWorkflow {
			t.Errorf("workflow.yml differs from the first workflow in %s, which is:\n%s", name, documented)
		}
	}
}
