package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestJournalScripts(t *testing.T) {
	params := scriptParams("testdata/journal")
	params.Cmds["await"], params.Cmds["locate"] = awaitText, locateFile
	testscript.Run(t, params)
}

// awaitText is `await FILE TEXT`: it waits for a command in the background to write the text.
func awaitText(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		data, _ := os.ReadFile(ts.MkAbs(args[0]))
		if strings.Contains(string(data), args[1]) {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("%s never held %q:\n%s", args[0], args[1], data)
		}
	}
}

// locateFile is `locate NAME GLOB`: it puts the first file that matches into a variable.
func locateFile(ts *testscript.TestScript, _ bool, args []string) {
	matches, _ := filepath.Glob(ts.MkAbs(args[1]))
	if len(matches) == 0 {
		ts.Fatalf("no file matches %s", args[1])
	}
	ts.Setenv(args[0], matches[0])
}
