package adapter

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	fast "github.com/goccy/go-json"
)

// Decode reads JSON by the rules of encoding/json, and forgives a field of an unexpected type: tools that we do not know reuse our names.
// It takes nothing from what is not JSON.
func Decode[T any](data []byte, value *T) error {
	err := fast.Unmarshal(data, value)
	if _, mistyped := errors.AsType[*fast.UnmarshalTypeError](err); err == nil || mistyped {
		return nil
	}
	*value = *new(T)
	return fmt.Errorf("not JSON: %w", err)
}

// Lacks is the error for a payload without the fields that every one of its agent has.
func Lacks(fields string) error { return errors.New("the payload has no " + fields) }

// Fields are the members of an object whose names differ from tool to tool.
type Fields map[string]json.RawMessage

// UnmarshalJSON also takes an object that was encoded into a string. Any other value is kept under the name "input".
func (f *Fields) UnmarshalJSON(data []byte) error {
	object := data
	if inner := ""; data[0] == '"' && Decode(data, &inner) == nil {
		object = []byte(inner)
	}
	if Decode(object, (*map[string]json.RawMessage)(f)) != nil || *f == nil && string(data) != "null" {
		*f = Fields{"input": bytes.Clone(data)}
	}
	return nil
}

// String returns the first of the members, named with spaces between them, that holds a string or a number.
func (f Fields) String(names string) string {
	for name := range strings.FieldsSeq(names) {
		var text string
		if value := f[name]; len(value) > 0 && strings.IndexByte("-0123456789", value[0]) >= 0 {
			text = string(value)
		} else if len(value) > 0 && value[0] == '"' {
			_ = Decode(value, &text)
		}
		if text != "" {
			return text
		}
	}
	return ""
}

// Has reports whether all of the members are there.
func (f Fields) Has(names ...string) bool {
	for _, name := range names {
		if f[name] == nil {
			return false
		}
	}
	return true
}

// Leading returns the whole members that the first object in data begins with. The rest may be cut off or broken.
// The member at which reading stopped is there as null.
func Leading(data []byte) Fields {
	fields, decoder := Fields{}, json.NewDecoder(bytes.NewReader(data))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return fields
	}
	for {
		token, _ := decoder.Token()
		name, isName := token.(string)
		if !isName {
			return fields
		}
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			fields[name] = json.RawMessage("null")
			return fields
		}
		fields[name] = value
	}
}

// FirstString returns the value of the first member of that name at any depth, in JSON that may be cut off.
func FirstString(data []byte, name string) (value string) {
	if _, rest, found := bytes.Cut(data, []byte(`"`+name+`":`)); found {
		_ = json.NewDecoder(bytes.NewReader(rest)).Decode(&value)
	}
	return value
}

// Words is text that comes as a string, as a part with a member "text", or as a list of such parts.
type Words []string

// UnmarshalJSON leaves out whatever is not text.
func (w *Words) UnmarshalJSON(data []byte) (err error) {
	if *w = nil; data[0] == '"' {
		text := make(Words, 1)
		if err = Decode(data, &text[0]); text[0] != "" {
			*w = text
		}
		return err
	}
	parts := make([]struct{ Text string }, 1)
	if data[0] == '[' {
		err = Decode(data, &parts)
	} else {
		err = Decode(data, &parts[0])
	}
	for _, p := range parts {
		if p.Text != "" {
			*w = append(*w, p.Text)
		}
	}
	return err
}

func (w Words) String() string { return strings.Join(w, "\n") }

// Verdict returns a Reply in the form that several agents share. They differ in the word for a refusal.
func Verdict(refusal string) func(text string, refuse bool) []byte {
	return func(text string, refuse bool) []byte {
		answer := map[string]string{"systemMessage": text}
		if refuse {
			answer = map[string]string{"decision": refusal, "reason": text}
		}
		data, _ := json.Marshal(answer)
		return data
	}
}
