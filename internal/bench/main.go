// Bench measures orunmila beside other programs, and prints the table of docs/performance.md.
// Run it from the repository's root: go run ./internal/bench
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// bench is one run, in a scratch folder that also serves as the home of everything it starts.
type bench struct {
	dir string
	out io.Writer
}

type section struct {
	name string
	run  func(*bench)
}

var sections = []section{{"hooks", (*bench).hooks}, {"repositories", (*bench).repositories}, {"sessions", (*bench).sessions},
	{"transcript", (*bench).transcript}, {"audit", (*bench).audit}, {"pages", (*bench).pages}, {"growth", (*bench).growth}}

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "run one `section`: hooks, repositories, sessions, transcript, audit, pages or growth")
	keep := flag.Bool("keep", false, "keep the scratch folder, to profile on its inputs")
	fill := flag.Int("fill", 0, "internal: record `N` events in the current folder's session, and exit")
	busy := flag.Int("fill-busy", 0, "internal: the same for `N` busy turns")
	flag.Parse()
	if *fill > 0 {
		fillSession(*fill)
		return
	} else if *busy > 0 {
		fillBusySession(*busy)
		return
	}
	chosen := sections
	if *only != "" {
		chosen = nil
		for _, s := range sections {
			if s.name == *only {
				chosen = append(chosen, s)
			}
		}
	}
	if len(chosen) == 0 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	b := &bench{dir: must(filepath.EvalSymlinks(must(os.MkdirTemp("", "orunmila-bench")))), out: os.Stdout}
	log.SetPrefix("bench, in " + b.dir + ": ") // a failure leaves the folder to be looked at
	b.build()
	fmt.Fprintf(
		b.out,
		"%s/%s, %d cores, %s, %s, %s\n\n",
		runtime.GOOS,
		runtime.GOARCH,
		runtime.NumCPU(),
		runtime.Version(),
		b.version("git"),
		b.version("jq"),
	)
	fmt.Fprintln(b.out, "| Work | CPU | Beside | Ratio | Peak memory | Target | Met |\n|---|---|---|---|---|---|---|")
	for _, s := range chosen {
		s.run(b)
	}
	if *keep {
		log.Print("kept")
		return
	}
	check(os.RemoveAll(b.dir))
}

// build makes orunmila as it is released, and the empty program to set beside it.
func (b *bench) build() {
	b.write("empty.go", "package main\n\nfunc main() {}\n")
	b.write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n")
	for name, source := range map[string]string{"orunmila": "github.com/orunmila-dev/orunmila/cmd/orunmila", "empty": b.path("empty.go")} {
		cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", b.path(name), source)
		cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		check(cmd.Run())
	}
}

func (b *bench) version(program string) string {
	return strings.TrimSpace(b.run(job{args: []string{program, "--version"}}).output)
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) write(name, text string) {
	check(os.MkdirAll(filepath.Dir(b.path(name)), 0o700))
	check(os.WriteFile(b.path(name), []byte(text), 0o600))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
