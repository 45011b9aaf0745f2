// Package pi reads the session files of the Pi coding agent, and what it prints with --mode json.
package pi

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/settings"
)

// Adapter returns the description of Pi.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		ID:     "pi",
		Sees:   "prompts, messages, edits, commands with exit codes, from its session files",
		Misses: "what extensions and their subagents do; files that a command wrote; the start of a very long output",
		Tried:  "run for real, 1.11.0",
		Advice: "Pi needs no hooks. `orunmila check` and the git hooks read its session files.",
		Found:  func(place adapter.Place) bool { return adapter.Exists(home(place)) },
		Shell: func() (string, bool) {
			session := os.Getenv("PI_SESSION_ID") // a person's own ! command does not get it
			return session, session != ""
		},
		Transcripts: func(place adapter.Place) []adapter.Transcript {
			return place.Select(sessionFiles(place), 4<<10, func(_ string, head []byte) adapter.Origin {
				if !recognises(head) {
					return adapter.Origin{}
				}
				header := adapter.Leading(head)
				return adapter.Origin{Session: header.String("id"), Dir: header.String("cwd")}
			})
		},
		Recognises: recognises,
		Read:       readSession,
	}
}

func recognises(head []byte) bool {
	header := adapter.Leading(head)
	return header.String("type") == "session" && header.Has("id", "timestamp", "cwd")
}

func home(place adapter.Place) string {
	return resolve(place, cmp.Or(os.Getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent"))
}

// sessionFiles lists the default folder, which has one for each working folder, and the flat one that the user may have chosen.
func sessionFiles(place adapter.Place) []string {
	files := adapter.Find(filepath.Join(home(place), "sessions"), "--*--/*.jsonl")
	var user, project struct{ SessionDir string }
	settings.Read(filepath.Join(home(place), "settings.json"), &user)
	settings.Read(filepath.Join(place.Root, ".pi", "settings.json"), &project)
	if chosen := cmp.Or(os.Getenv("PI_CODING_AGENT_SESSION_DIR"), project.SessionDir, user.SessionDir); chosen != "" {
		files = append(files, adapter.Find(resolve(place, chosen), "*.jsonl")...)
	}
	return files
}

func resolve(place adapter.Place, dir string) string {
	if rest, inHome := strings.CutPrefix(dir, "~/"); inHome {
		return filepath.Join(place.Home, rest)
	}
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(place.Root, dir)
}
