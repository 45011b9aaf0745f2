package adapter

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// The decoder is built for speed, with unsafe code, and it reads evidence: what it makes of any bytes must be what encoding/json does.
func FuzzDecodeAgreesWithEncodingJSON(f *testing.F) {
	type record struct {
		Text   string `json:"some_text"`
		Number int
		Share  float64
		Done   bool
		Exit   *int
		Lines  []string
		Raw    json.RawMessage
		Named  map[string]json.RawMessage
		Inner  *record
		Parts  []record
	}
	whole := `{"some_text":"a\n\u00e9\ud83d\ude00","NUMBER":-3,"share":1e3,"done":true,"exit":0,"lines":["a",null],"raw":[1, {}],` +
		`"named":{"a":"b"},"inner":{"number":1},"parts":[{"done":false},{}],"other":{"a":[1.5,"\"",null]}}`
	for _, seed := range []string{whole, whole[:90], whole + "}", "", "null", `{"number":"7","lines":{},"done":true}`, `{"number":"7","other":[1,]}`,
		"{\"some_text\":\"\xff\"}", "{\"other\":\"\n\"}", "{}\x00", `{"number":1,"number":2}`, `{"other":` + strings.Repeat("[", 20_000)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var got, want record
		_, malformed := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &want))
		if err := Decode(data, &got); (err != nil) != malformed || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v, malformed %t", got, err, want, malformed)
		}
	})
}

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
