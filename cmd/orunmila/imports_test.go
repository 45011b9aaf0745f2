package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/orunmila-dev/orunmila/"

// mayImport lists, for each top-level folder, the others that it may use. All may use the leaves in internal.
var mayImport = map[string][]string{
	"internal":  {},
	"gitint":    {},
	"capture":   {"gitint"},
	"reconcile": {},
	"policy":    {"reconcile"},
	"report":    {"policy", "reconcile"},
	"cmd":       {"report", "policy", "reconcile", "capture", "gitint"},
}

// importsByPackage lists what each of our packages imports, tests aside.
func importsByPackage(t *testing.T) map[string][]string {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	imports := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		imports[strings.TrimPrefix(fields[0], module)] = fields[1:]
	}
	if len(imports) < len(mayImport) {
		t.Fatalf("go list found only %d packages", len(imports))
	}
	return imports
}

func TestPackagesImportOnlyWhatLiesBelowThem(t *testing.T) {
	for name, imports := range importsByPackage(t) {
		top, _, _ := strings.Cut(name, "/")
		allowed, known := mayImport[top]
		if !known {
			t.Errorf("%s is not part of the layout", name)
		}
		if name == "internal/bench" { // no leaf, but a program that fills a ledger
			continue
		}
		for _, imported := range imports {
			ours, isOurs := strings.CutPrefix(imported, module)
			if other, _, _ := strings.Cut(ours, "/"); isOurs && other != top && other != "internal" && !slices.Contains(allowed, other) {
				t.Errorf("%s imports %s", name, ours)
			}
		}
	}
}

func TestReconcileIsPureAllTheWayDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", module+"reconcile").Output()
	linked, imports := strings.Fields(string(out)), importsByPackage(t)
	if err != nil || !slices.Contains(linked, module+"internal/shell") {
		t.Fatalf("go list gave %q, %v", linked, err)
	}
	for _, name := range linked {
		if slices.Contains([]string{"os/exec", "os/signal", "net"}, name) {
			t.Errorf("reconcile links %s", name)
		}
		// fmt needs os, so only our own packages can be held to doing without it.
		if ours := strings.TrimPrefix(name, module); slices.Contains(imports[ours], "os") || slices.Contains(imports[ours], "io/fs") {
			t.Errorf("%s is part of reconcile, and can reach the disk", ours)
		}
	}
}

// Without --deep nothing is sent to a model, and nothing is ever sent to us. The action reads waivers from the job's own GitHub.
func TestOnlyTheModelClientAndTheActionCanSpeakHTTP(t *testing.T) {
	const client, action = "cmd/orunmila/internal/model", "cmd/orunmila/internal/github"
	imports := importsByPackage(t)
	if !slices.Contains(imports[client], "net/http") {
		t.Fatalf("%s no longer imports net/http, so this test looks in the wrong place", client)
	}
	var others []string
	for name, imported := range imports {
		for _, each := range imported {
			switch {
			case name == client, name == action && each == "net/http":
			case each == "net" || each == "net/http" || each == module+client && name != "cmd/orunmila/internal/pipeline":
				t.Errorf("%s imports %s", name, each)
			case !strings.HasPrefix(each, module):
				others = append(others, each)
			}
		}
	}
	out, err := exec.Command("go", append([]string{"list", "-deps"}, others...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	if slices.Contains(strings.Fields(string(out)), "net/http") {
		t.Error("a library brings in net/http")
	}
}
