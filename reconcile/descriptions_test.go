package reconcile

import (
	"slices"
	"testing"
)

func TestAWaiverIsReadAndLeavesTheAccountAsItWas(t *testing.T) {
	const before, after = "Raise the rate\n\nRemoved `old.py`\n", "Added `new.py`.\n"
	for lines, want := range map[string][]Waiver{
		"Orunmila-Waive: a3f9c1 the tests pass\r\n":                       {{"a3f9c1", "the tests pass"}},
		"* **Orunmila-Waive:** `A3F9C1` - see `gen.sh`\n":                 {{"a3f9c1", "see `gen.sh`"}},
		"1. `Orunmila-Waive: a3f9c1 see gen.sh`\n":                        {{"a3f9c1", "see gen.sh"}},
		"Orunmila-Waive: a3f9c1: a script\nremoves it\n":                  {{"a3f9c1", "a script removes it"}},
		"orunmila-waive: a3f9c1 `gen.sh` does it\norunmila-waive: b7e2\n": {{"a3f9c1", "`gen.sh` does it"}, {"b7e2", ""}},
	} {
		if got := Waivers(before + lines + after); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", lines, got)
		}
		if got := ownAccount(before + lines + after); got != before+after {
			t.Errorf("%q leaves %q", lines, got)
		}
	}
	if got := Waivers("> Orunmila-Waive: a3f9c1 quoted\nWrite Orunmila-Waive: a3f9c1 to waive it.\n"); got != nil {
		t.Errorf("talk of a waiver gives %q", got)
	}
}
