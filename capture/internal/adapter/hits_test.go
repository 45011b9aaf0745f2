package adapter

import "testing"

func TestHits(t *testing.T) {
	for _, c := range [][3]string{
		{"", "a.py:3:  f(x)\r\n.env.local:1:f=1\nb.py-4-context", "a.py:f(x)\n"},
		{"a.py", "3:f(x)", "a.py:f(x)\n"},
		{"src", "Found 2 files\nsrc/a.py\nsrc/b.py", "src/a.py:\nsrc/b.py:\n"},
		{"", "Found 1 match for pattern\n---\nFile: a.py\nL3: f(x)", "a.py:\na.py:f(x)\n"},
		{"", "/w/a.py:\n  Line 3: f(x)", "/w/a.py:\n/w/a.py:f(x)\n"},
		{".env", "1:KEY=value", ""},
		{"test.log", "9:3 passed", ""},
	} {
		if got := Hits(c[0], c[1]); got != c[2] {
			t.Errorf("Hits(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
