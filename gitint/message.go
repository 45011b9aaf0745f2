package gitint

import (
	"context"
	"fmt"
	"os"
	"strings"
)

const scissors = " ------------------------ >8 ------------------------"

// CleanMessage takes out of a commit message file what git will: the diff of `commit -v`, and comments if an editor was used.
func (r *Repo) CleanMessage(text string) (string, error) {
	if at := strings.Index(text, scissors); at >= 0 {
		text = text[:strings.LastIndex(text[:at], "\n")+1]
	}
	if os.Getenv("GIT_EDITOR") == ":" { // how git tells a hook that there was none
		return text, nil
	}
	cmd := r.command(context.Background(), "stripspace", "--strip-comments")
	cmd.Stdin = strings.NewReader(text)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git stripspace: %w", err)
	}
	return string(out), nil
}
