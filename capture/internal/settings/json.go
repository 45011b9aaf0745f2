package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Entry is a JSON value to be appended to the array that Keys lead to.
type Entry struct {
	Keys []string
	JSON string
}

// Entries returns an entry with the same value for each of the events listed under key.
func Entries(key, value string, events ...string) (entries []Entry) {
	for _, name := range events {
		entries = append(entries, Entry{Keys: []string{key, name}, JSON: value})
	}
	return entries
}

// Quote returns text as a JSON string that people can still read.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSpace(out.String())
}

const byteOrderMark = "\ufeff"

// JSON returns an edit of a JSON file that keeps its comments, order and spacing.
// Our own entries are the ones whose text holds marker.
func JSON(path, marker string, entries []Entry) Edit {
	return Edit{
		Path: path, Marker: marker,
		Add: func(content []byte) ([]byte, error) {
			return rewrite(content, entries, func(d document, e Entry) error { return d.add(d.root, e, marker, 1) })
		},
		Remove: func(content []byte) ([]byte, error) {
			if !bytes.Contains(content, []byte(marker)) {
				return content, nil
			}
			return rewrite(content, entries, func(d document, e Entry) error { remove(d.root, e.Keys, marker); return nil })
		},
	}.StartingFrom("{\n}\n")
}

// Read decodes an agent's settings file. One that is missing or broken leaves value as it is.
func Read[T any](path string, value *T) {
	content, _ := os.ReadFile(path)
	if plain, err := hujson.Standardize(bytes.TrimPrefix(content, []byte(byteOrderMark))); err == nil {
		_ = json.Unmarshal(plain, value)
	}
}

type document struct {
	root            *hujson.Value
	newline, indent string
}

func rewrite(content []byte, entries []Entry, change func(document, Entry) error) ([]byte, error) {
	body := bytes.TrimPrefix(content, []byte(byteOrderMark))
	root, err := hujson.Parse(bytes.Clone(body))
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	d := document{root: &root, newline: "\n", indent: "  "}
	if bytes.Contains(body, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if object, ok := root.Value.(*hujson.Object); ok && len(object.Members) > 0 {
		if before := string(object.Members[0].Name.BeforeExtra); strings.Contains(before, "\n") {
			d.indent = before[strings.LastIndex(before, "\n")+1:]
		}
	}
	for _, entry := range entries {
		if err := change(d, entry); err != nil {
			return nil, err
		}
	}
	return slices.Concat(content[:len(content)-len(body)], root.Pack()), nil
}

func (d document) add(at *hujson.Value, entry Entry, marker string, depth int) error {
	if len(entry.Keys) < depth {
		array, ok := at.Value.(*hujson.Array)
		if !ok {
			return fmt.Errorf("%q is not a list", strings.Join(entry.Keys, "."))
		}
		value, err := hujson.Parse([]byte(entry.JSON))
		if i := slices.IndexFunc(array.Elements, func(v hujson.Value) bool { return onlyOurs(v, marker) }); i >= 0 {
			if !sameJSON(array.Elements[i], value) {
				array.Elements[i].Value = value.Value
			}
		} else {
			value.BeforeExtra = d.openLine(&array.AfterExtra, depth)
			array.Elements = append(array.Elements, value)
		}
		return err
	}
	object, ok := at.Value.(*hujson.Object)
	if !ok {
		return fmt.Errorf("there is no object to hold %q", strings.Join(entry.Keys[:depth], "."))
	}
	i := memberIndex(object, entry.Keys[depth-1])
	if i < 0 {
		member := hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: d.openLine(&object.AfterExtra, depth), Value: hujson.String(entry.Keys[depth-1])},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: &hujson.Object{}},
		}
		if depth == len(entry.Keys) {
			member.Value.Value = &hujson.Array{}
		}
		i, object.Members = len(object.Members), append(object.Members, member)
	}
	return d.add(&object.Members[i].Value, entry, marker, depth+1)
}

// openLine returns the space before a new last element. A comment before the closing bracket stays with the old one.
func (d document) openLine(closing *hujson.Extra, depth int) hujson.Extra {
	comment := strings.TrimRight(string(*closing), " \t\r\n")
	*closing = hujson.Extra(d.newline + strings.Repeat(d.indent, depth-1))
	return hujson.Extra(comment + d.newline + strings.Repeat(d.indent, depth))
}

func sameJSON(a, b hujson.Value) bool {
	a, b = a.Clone(), b.Clone()
	a.Minimize()
	b.Minimize()
	return bytes.Equal(a.Pack(), b.Pack())
}

func memberIndex(object *hujson.Object, name string) int {
	return slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool {
		literal, _ := m.Name.Value.(hujson.Literal)
		return literal.String() == name
	})
}

// onlyOurs is false for a group in which the user has put a hook of their own beside ours.
func onlyOurs(value hujson.Value, marker string) bool {
	if group := groupedHooks(&value); group != nil {
		return len(group.Elements) > 0 && !slices.ContainsFunc(group.Elements, func(v hujson.Value) bool { return !onlyOurs(v, marker) })
	}
	value.BeforeExtra, value.AfterExtra = nil, nil
	return bytes.Contains(value.Pack(), []byte(marker))
}

func groupedHooks(value *hujson.Value) *hujson.Array {
	if inner := value.Find("/hooks"); inner != nil {
		group, _ := inner.Value.(*hujson.Array)
		return group
	}
	return nil
}

// remove reports whether taking our entries out left the value empty.
func remove(at *hujson.Value, keys []string, marker string) (emptied bool) {
	switch value := at.Value.(type) {
	case *hujson.Object:
		if len(keys) == 0 {
			if inner := at.Find("/hooks"); inner != nil {
				remove(inner, nil, marker)
			}
		} else if i := memberIndex(value, keys[0]); i >= 0 && remove(&value.Members[i].Value, keys[1:], marker) {
			keepComment(value.Members[i].Name.BeforeExtra, &value.AfterExtra)
			value.Members = slices.Delete(value.Members, i, i+1)
			return len(value.Members) == 0 && len(bytes.TrimSpace(value.AfterExtra)) == 0
		}
	case *hujson.Array:
		count := len(value.Elements)
		value.Elements = slices.DeleteFunc(value.Elements, func(element hujson.Value) bool {
			ours := onlyOurs(element, marker)
			if ours {
				keepComment(element.BeforeExtra, &value.AfterExtra)
			} else {
				remove(&element, nil, marker)
			}
			return ours
		})
		return count > 0 && len(value.Elements) == 0 && len(bytes.TrimSpace(value.AfterExtra)) == 0
	}
	return false
}

func keepComment(before hujson.Extra, closing *hujson.Extra) {
	if comment := bytes.TrimRight(before, " \t\r\n"); len(comment) > 0 {
		if !bytes.Contains(*closing, []byte("\n")) {
			*closing = append(hujson.Extra("\n"), *closing...)
		}
		*closing = slices.Concat(comment, *closing)
	}
}
