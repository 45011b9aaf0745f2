package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/orunmila-dev/orunmila/reconcile"
)

const (
	largestFile = 1 << 20
	// mostValues counts an alias at its full size, since a few of them can stand for billions of values.
	mostValues = 100_000
)

var checkKinds = []string{"test", "build", "lint", "types", "format"}

// Parse reads a policy file. Its errors start with name and give the line.
func Parse(name string, data []byte) (Policy, error) {
	p := Default()
	p.name = name
	if len(data) > largestFile {
		return Default(), fmt.Errorf("%s: larger than %d MiB", name, largestFile>>20)
	}
	root, err := onlyDocument(data)
	if err == nil && root != nil {
		err = p.read(root)
	}
	if err != nil {
		return Default(), fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	return p, nil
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
			p.Require = append(p.Require, "")
			return oneOf(&p.Require[len(p.Require)-1], checkKinds...)(n)
		}),
		"on_stop":  oneOf(&p.OnStop, StopOff, StopNotify, StopFeedback),
		"on_error": either(&p.FailOnError, "pass", "fail"),
		"receipts": either(&p.Receipts, "false", "true"),
		"retain":   either(&p.MetadataOnly, "all", "metadata"),
	})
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
			if p.Checks[kind] = append(p.Checks[kind], n.Value); strings.TrimSpace(n.Value) == "" {
				return problem(n, "expected a command")
			}
			return nil
		})
	}
	return readMapping(n, kinds)
}

func readMapping(n *yaml.Node, known fields) error {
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
		read, ok := known[key.Value]
		switch {
		case !ok:
			return problem(key, "unknown key %q; %s", key.Value, choices(keys))
		case seen[key.Value]:
			return problem(key, "%q is given twice", key.Value)
		}
		seen[key.Value] = true
		if err := read(resolved(pair[1])); err != nil {
			return err
		}
	}
	return nil
}

func resolved(n *yaml.Node) *yaml.Node {
	if n.Alias != nil {
		return n.Alias
	}
	return n
}

// eachItem reads a list, or one item written without brackets.
func eachItem(read func(*yaml.Node) error) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		items := n.Content
		if n.Kind != yaml.SequenceNode && n.Tag != "!!null" {
			items = []*yaml.Node{n}
		}
		for _, item := range items {
			if err := read(resolved(item)); err != nil {
				return err
			}
		}
		return nil
	}
}

func oneOf[T ~string](into *T, allowed ...T) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		if *into = T(n.Value); !slices.Contains(allowed, *into) {
			return problem(n, "unknown value %q; %s", n.Value, choices(allowed))
		}
		return nil
	}
}

func either(into *bool, no, yes string) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		*into = n.Value == yes
		return oneOf(new(string), no, yes)(n)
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
