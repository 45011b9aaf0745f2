package adapter

import (
	"slices"
	"testing"
)

func TestStringTakesTheFirstTextOrNumber(t *testing.T) {
	var f Fields
	if err := Decode([]byte(`{"empty": "", "none": null, "list": ["a"], "id": -12, "text": "a\nb"}`), &f); err != nil {
		t.Fatal(err)
	}
	for names, want := range map[string]string{"absent empty none list text id": "a\nb", "none id text": "-12", "absent list": ""} {
		if got := f.String(names); got != want {
			t.Errorf("%s: got %q, want %q", names, got, want)
		}
	}
}

func TestWordsLeaveOutWhatIsNotText(t *testing.T) {
	for input, want := range map[string]Words{
		`"a"`: {"a"}, `{"text": "a"}`: {"a"}, `[{"text": "a"}, {"image": 1}, {"text": "b"}]`: {"a", "b"},
		`[7, {"text": false}, {"text": "b"}]`: {"b"}, `7`: nil, `null`: nil,
	} {
		var row struct {
			Said  Words
			After string
		}
		if err := Decode([]byte(`{"said": `+input+`, "after": "kept"}`), &row); err != nil || !slices.Equal(row.Said, want) || row.After != "kept" {
			t.Errorf("%s: got %q, %v", input, row, err)
		}
	}
}
