package codex

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/settings"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// obstacles looks at the two gates behind which `codex exec` skips a hook without a word.
func obstacles(place adapter.Place, command string) []adapter.Obstacle {
	file := filepath.Join(home(place), "config.toml")
	config := readConfig(file)
	if repo, err := gitint.Find(place.Root); err == nil && repo.CommonDir != repo.GitDir {
		place.Root = filepath.Dir(repo.CommonDir) // a linked worktree has the main one's trust
	}
	switch {
	case config.sets("features", "hooks=false"):
		return []adapter.Obstacle{{What: "all hooks are switched off", Fix: "remove `hooks = false` from [features] in " + file}}
	case !place.Global && !config.sets("projects."+place.Root, "trust_level=trusted"):
		return adapter.Untrusted("start `codex` here, trust the folder, and accept the hooks")
	}
	for _, name := range hookEvents {
		name = snakeCase(name)
		if !config.sets("hooks.state."+hooksFile(place)+":"+name+":", "trusted_hash="+reviewHash(name, command)) {
			return []adapter.Obstacle{{What: "the hooks have not been reviewed, so they are skipped",
				Fix: "start `codex` here and accept orunmila's hooks, or use /hooks"}}
		}
	}
	return nil
}

// reviewHash is what Codex stores when the user accepts a hook.
func reviewHash(eventName, command string) string {
	hook := `{"async":false,"command":` + settings.Quote(guarded(command, runtime.GOOS)) + `,"timeout":` + hookTimeout + `,"type":"command"}`
	return "sha256:" + event.HashOf([]byte(`{"event_name":"`+eventName+`","hooks":[`+hook+`]}`))
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// config holds the assignments of config.toml as Codex writes them: one a line, under a table's header.
type config []setting

type setting struct{ table, assignment string }

func readConfig(file string) (c config) {
	data, _ := os.ReadFile(file)
	unquoted := strings.NewReplacer(`"`, "", "'", "", `\\`, `\`, "\ufeff", "")
	table := ""
	for line := range strings.Lines(unquoted.Replace(string(data))) {
		line, _, _ = strings.Cut(line, " #")
		if header, opens := strings.CutPrefix(strings.TrimSpace(line), "["); opens {
			table = strings.TrimSuffix(header, "]")
		} else {
			c = append(c, setting{table, strings.Join(strings.Fields(line), "")})
		}
	}
	return c
}

// sets takes a table name that ends in a colon for a prefix.
func (c config) sets(table, assignment string) bool {
	return slices.ContainsFunc(c, func(line setting) bool {
		inTable := line.table == table || strings.HasSuffix(table, ":") && strings.HasPrefix(line.table, table)
		return line.assignment == assignment && inTable
	})
}
