package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/orunmila-dev/orunmila/internal/plaintext"
	"github.com/orunmila-dev/orunmila/reconcile"
)

const (
	largestFile = 1 << 20
	// mostValues counts an alias at its full size, since a few of them can stand for billions of values.
	mostValues = 100_000
)

var checkKinds = []string{"test", "build", "lint", "types", "format"}

// Parse reads a policy file. Its errors start with name and give the line.
// Beside an error it returns what the rest of the file asks for, so that one mistake does not void it all.
func Parse(name string, data []byte) (Policy, error) {
	p := Default()
	p.name = name
	if len(data) > largestFile {
		return p, fmt.Errorf("%s: larger than %d MiB", name, largestFile>>20)
	}
	root, err := onlyDocument(data)
	if err != nil {
		p.readEachEntry(data)
	} else if root != nil {
		err = p.read(root)
	}
	if err != nil {
		return p, fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	return p, nil
}

// readEachEntry reads a file that is not YAML as a whole, one top-level key at a time.
func (p *Policy) readEachEntry(data []byte) {
	text, _ := io.ReadAll(plaintext.Reader(bytes.NewReader(data)))
	const mostEntries = 100
	starts := regexp.MustCompile(`(?m)^[\w"'<=>|]`).FindAllIndex(text, mostEntries)
	for i, start := range starts {
		entry := text[start[0]:]
		if i+1 < len(starts) {
			entry = text[start[0]:starts[i+1][0]]
		}
		root, err := onlyDocument(entry)
		if err != nil { // the mistake may lie in the lines below the key's own
			line, _, _ := bytes.Cut(entry, []byte("\n"))
			root, _ = onlyDocument(line)
		}
		if root != nil {
			_ = p.read(root) // the file's first error is reported
		}
	}
}

// onlyDocument returns nil for a file that holds nothing but comments.
func onlyDocument(data []byte) (root *yaml.Node, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		budget := mostValues
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, err
		case document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, problem(&document, "a second document; remove the `---` line")
		case !fits(&document, &budget):
			return nil, fmt.Errorf("more than %d values", mostValues)
		default:
			root = document.Content[0]
		}
	}
}

func fits(n *yaml.Node, budget *int) bool {
	*budget--
	return *budget >= 0 && !slices.ContainsFunc(resolved(n).Content, func(child *yaml.Node) bool { return !fits(child, budget) })
}

// fields maps each key that a mapping may have to what reads its value.
type fields map[string]func(*yaml.Node) error

func (p *Policy) read(root *yaml.Node) error {
	return readMapping(root, fields{
		"preset":   oneOf(&p.preset, presets...),
		"outcomes": p.outcomes.read,
		"paths":    eachItem(p.readPathRule),
		"checks":   p.readChecks,
		"require": eachItem(func(n *yaml.Node) error {
			var kind string
			err := oneOf(&kind, checkKinds...)(n)
			if kind != "" {
				p.Require = append(p.Require, kind)
			}
			return err
		}),
		"on_stop":  oneOf(&p.OnStop, StopOff, StopNotify, StopFeedback),
		"on_error": safeguard(&p.FailOnError, "pass", "fail"),
		"receipts": either(&p.Receipts, "false", "true"),
		"retain":   safeguard(&p.MetadataOnly, "all", "metadata"),
		"waivers":  p.Waivers.read,
	})
}

func (w *Waivers) read(n *yaml.Node) error {
	err := readMapping(n, fields{
		"description": either(&w.LabelOnly, "true", "false"),
		"label": func(n *yaml.Node) error {
			if n.Kind != yaml.ScalarNode {
				return problem(n, "expected the name of one label")
			}
			err := n.Decode(&w.Label)
			w.Label = strings.TrimSpace(w.Label)
			return err
		},
	})
	w.LabelOnly = w.LabelOnly || err != nil // a mistake must not let an author waive
	return err
}

func (r *rules) read(n *yaml.Node) error {
	*r = rules{}
	outcomes := fields{}
	for _, outcome := range slices.DeleteFunc(reconcile.Outcomes(), func(o reconcile.Outcome) bool { return o == reconcile.Verified }) {
		outcomes[string(outcome)] = func(n *yaml.Node) error {
			own := &rule{line: n.Line}
			(*r)[outcome] = own
			return readMapping(n, fields{
				"level":          oneOf(&own.level, levels...),
				"min_confidence": oneOf(&own.minConfidence, confidences...),
				"max": func(n *yaml.Node) (err error) {
					if own.max, err = strconv.Atoi(n.Value); err != nil || own.max < 0 {
						own.max = 0
						return problem(n, "max must be a whole number, 0 or more")
					}
					return nil
				},
			})
		}
	}
	return readMapping(n, outcomes)
}

func (p *Policy) readPathRule(n *yaml.Node) error {
	var own pathRule
	err := readMapping(n, fields{"outcomes": own.outcomes.read, "match": eachItem(func(n *yaml.Node) error {
		pattern := rootedPattern(n.Value)
		if own.patterns = append(own.patterns, pattern); pattern == "" || !doublestar.ValidatePattern(pattern) {
			return problem(n, "%q is not a path pattern", n.Value)
		}
		return nil
	})})
	if p.paths = append(p.paths, own); err == nil && len(own.patterns) == 0 {
		return problem(n, "a path rule needs `match`")
	}
	return err
}

// rootedPattern accepts the spellings of .gitignore and CODEOWNERS, which would otherwise match nothing.
func rootedPattern(pattern string) string {
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	return strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
}

func (p *Policy) readChecks(n *yaml.Node) error {
	p.Checks = map[string][]string{}
	kinds := fields{}
	for _, kind := range checkKinds {
		kinds[kind] = eachItem(func(n *yaml.Node) error {
			if strings.TrimSpace(n.Value) == "" {
				return problem(n, "expected a command")
			}
			p.Checks[kind] = append(p.Checks[kind], n.Value)
			return nil
		})
	}
	return readMapping(n, kinds)
}

// readMapping goes on past a mistake, and returns the first.
func readMapping(n *yaml.Node, known fields) (err error) {
	if n = resolved(n); n.Tag == "!!null" {
		return nil
	}
	keys := slices.Sorted(maps.Keys(known))
	if n.Kind != yaml.MappingNode {
		return problem(n, "expected keys and values; %s", choices(keys))
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0]
		if seen[key.Value] {
			err = cmp.Or(err, problem(key, "%q is given twice", key.Value))
		}
		seen[key.Value] = true
		if read, ok := known[key.Value]; ok {
			err = cmp.Or(err, read(resolved(pair[1])))
		} else if key.Tag == "!!merge" {
			err = cmp.Or(err, eachItem(func(merged *yaml.Node) error { return readMapping(merged, known.without(n)) })(resolved(pair[1])))
		} else {
			err = cmp.Or(err, problem(key, "unknown key %q; %s", key.Value, choices(keys)))
		}
	}
	return err
}

// without skips the keys that a mapping gives itself, since those outrank the ones that "<<" brings in.
func (f fields) without(mapping *yaml.Node) fields {
	rest := maps.Clone(f)
	for pair := range slices.Chunk(mapping.Content, 2) {
		if key := pair[0].Value; f[key] != nil {
			rest[key] = func(*yaml.Node) error { return nil }
		}
	}
	return rest
}

func resolved(n *yaml.Node) *yaml.Node {
	if n.Alias != nil {
		return n.Alias
	}
	return n
}

// eachItem reads a list, or one item written without brackets.
func eachItem(read func(*yaml.Node) error) func(*yaml.Node) error {
	return func(n *yaml.Node) (err error) {
		items := n.Content
		if n.Kind != yaml.SequenceNode && n.Tag != "!!null" {
			items = []*yaml.Node{n}
		}
		for _, item := range items {
			err = cmp.Or(err, read(resolved(item)))
		}
		return err
	}
}

// booleans holds YAML's words for each truth value. Formatters swap them, so that `off` may come back as `false`.
var booleans = [][]string{{"true", "yes", "on", "y"}, {"false", "no", "off", "n"}}

// oneOf keeps the default for an empty value, and for a mistake.
func oneOf[T ~string](into *T, allowed ...T) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		if n.Tag == "!!null" {
			return nil
		}
		spellings := []string{strings.ToLower(strings.TrimSpace(n.Value))}
		for _, words := range booleans {
			if slices.Contains(words, spellings[0]) {
				spellings = words
			}
		}
		i := slices.IndexFunc(allowed, func(value T) bool { return slices.Contains(spellings, string(value)) })
		if i < 0 {
			return problem(n, "unknown value %q; %s", n.Value, choices(allowed))
		}
		*into = allowed[i]
		return nil
	}
}

func either(into *bool, no, yes string) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		var value string
		err := oneOf(&value, no, yes)(n)
		*into = *into || value == yes
		return err
	}
}

// safeguard is either, where a mistaken value counts as yes: few write such a key to ask for the default.
func safeguard(into *bool, no, yes string) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		err := either(into, no, yes)(n)
		*into = *into || err != nil
		return err
	}
}

func choices[T ~string](allowed []T) string {
	var names []string
	for _, name := range allowed {
		names = append(names, string(name))
	}
	return "use one of: " + strings.Join(names, ", ")
}

func problem(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}
