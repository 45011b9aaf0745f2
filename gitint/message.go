package gitint

import (
	"os"
	"path/filepath"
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
	return r.piped(text, "stripspace", "--strip-comments")
}

// Aborts reports whether git will refuse a cleaned message as empty or unedited. A trailer would turn that into a commit.
func (r *Repo) Aborts(message string) bool {
	if path, _ := r.git("config", "--type=path", "commit.template"); path != "" {
		template, _ := os.ReadFile(resolve(r.Root, path))
		cleaned, _ := r.CleanMessage(string(template))
		message = strings.TrimPrefix(message, cleaned)
	}
	for line := range strings.Lines(message) {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "Signed-off-by: ") {
			return false
		}
	}
	return true
}

// AddTrailer adds a "Key: value" line to a commit message file, unless it is there.
func (r *Repo) AddTrailer(file, trailer string) error {
	path, err := filepath.Abs(file)
	if err == nil {
		// Without --no-divider, a "---" in the message would be taken for its end.
		_, err = r.git("interpret-trailers", "--in-place", "--no-divider", "--where=end", "--if-exists=addIfDifferent", "--if-missing=add",
			"--trailer", trailer, path)
	}
	return err
}
