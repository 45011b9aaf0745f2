package adapter

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/orunmila-dev/orunmila/internal/atomicfile"
)

// Origins remembers where transcripts began, which never changes. Some agents keep all repositories' sessions
// in one folder, and opening thousands of them would slow every commit.
type Origins struct {
	file        string
	saved, used map[string]Origin
	unsaved     int
	resolved    map[string]string
}

// LoadOrigins reads what Save left in file. A missing or damaged one only costs time.
func LoadOrigins(file string) *Origins {
	data, _ := os.ReadFile(file)
	fields := strings.Split(string(data), "\x00")
	o := &Origins{file: file, saved: map[string]Origin{}, used: map[string]Origin{}, resolved: map[string]string{}}
	for ; len(fields) > 3; fields = fields[3:] {
		o.saved[fields[0]] = Origin{Session: fields[1], Dir: fields[2]}
	}
	return o
}

// Save keeps the origins of the transcripts that are still there, once enough are new. It may fail: sandboxes are read-only.
func (o *Origins) Save() {
	const worthSaving = 50
	if o.unsaved < worthSaving || os.MkdirAll(filepath.Dir(o.file), 0o700) != nil {
		return
	}
	var out strings.Builder
	for path, origin := range o.used {
		if entry := path + "\x00" + origin.Session + "\x00" + origin.Dir + "\x00"; strings.Count(entry, "\x00") == 3 {
			out.WriteString(entry)
		}
	}
	lock := flock.New(o.file + ".lock")
	defer lock.Close()
	if held, _ := lock.TryLock(); held {
		_ = atomicfile.Write(o.file, []byte(out.String()), 0o600)
	}
}

func (o *Origins) lookUp(path string) (origin Origin, known bool) {
	if o == nil {
		return origin, false
	}
	if origin, known = o.saved[path]; known {
		o.used[path] = origin
	}
	return origin, known
}

func (o *Origins) note(path string, origin Origin) {
	if o != nil {
		o.used[path], o.unsaved = origin, o.unsaved+1
	}
}

func (o *Origins) resolve(dir string) string {
	if _, known := o.resolved[dir]; !known {
		o.resolved[dir] = dir
		if target, err := filepath.EvalSymlinks(dir); err == nil {
			o.resolved[dir] = target
		}
	}
	return o.resolved[dir]
}
