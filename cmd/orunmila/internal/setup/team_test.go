package setup

import (
	"os"
	"strings"
	"testing"
)

func TestWorkflowIsTheFirstInTheManual(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(page), "```yaml\n")
	if documented, _, _ := strings.Cut(rest, "```"); documented != teamWorkflow {
		t.Errorf("workflow.yml differs from the first workflow in docs/ci.md, which is:\n%s", documented)
	}
}
