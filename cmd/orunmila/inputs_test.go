package main

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

func TestInputs(t *testing.T) {
	params := integrationParams(t, "testdata/inputs")
	params.Cmds["resaved"] = checkResaved
	testscript.Run(t, params)
}

var waysOfSaving = map[string]func(string) string{
	"CRLF":              strings.NewReplacer("\n", "\r\n").Replace,
	"a byte-order mark": func(text string) string { return "\ufeff" + text },
	"trailing spaces":   strings.NewReplacer("\n", "  \n").Replace,
	"blank lines":       func(text string) string { return "\n" + text + "\n\n" },
	"no last newline":   strings.TrimSpace,
	"UTF-16": func(text string) string {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return wide
	},
}

// checkResaved is `resaved FILE PROGRAM [ARG]...`: the program must print the same however FILE was saved, and not the same if it is empty.
func checkResaved(ts *testscript.TestScript, _ bool, args []string) {
	clean := ts.ReadFile(args[0])
	printedFor := func(content string) string {
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o644))
		_ = ts.Exec(args[1], args[2:]...) // a gate that fails is a result like any other
		return ts.ReadFile("stdout") + ts.ReadFile("stderr")
	}
	empty, want := printedFor(""), printedFor(clean)
	if empty == want {
		ts.Fatalf("%s has no effect on:\n%s", args[0], want)
	}
	for way, save := range waysOfSaving {
		if got := printedFor(save(clean)); got != want {
			ts.Fatalf("%s with %s gives:\n%s\nand not:\n%s", args[0], way, got, want)
		}
	}
	printedFor(clean)
}
