package policy

import (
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

const largestFile = 1 << 20

var checkKinds = []string{"test", "build", "lint", "types", "format"}

// Parse reads a policy file. Its errors start with name and give the line.
func Parse(name string, data []byte) (Policy, error) {
	p := Default()
	p.name = name
	if len(data) > largestFile {
		return Default(), fmt.Errorf("%s: larger than %d MiB", name, largestFile>>20)
	}
	decoder := yaml.NewDecoder(strings.NewReader(string(data)))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return p, nil
		} else if err == nil {
			err = p.read(document.Content[0])
		}
		if err != nil {
			return Default(), fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "yaml: "))
		}
	}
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
		if own.patterns = append(own.patterns, n.Value); n.Value == "" || !doublestar.ValidatePattern(n.Value) {
			return problem(n, "%q is not a path pattern", n.Value)
		}
		return nil
	})})
	if p.paths = append(p.paths, own); err == nil && len(own.patterns) == 0 {
		return problem(n, "a path rule needs `match`")
	}
	return err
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
