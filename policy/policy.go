// Package policy decides how much each finding matters, and so whether the gate passes.
package policy

import (
	"fmt"
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile"
)

// Path is where a repository keeps its policy.
const Path = ".orunmila/policy.yaml"

// The values of OnStop.
const (
	StopOff      = "off"
	StopNotify   = "notify"
	StopFeedback = "feedback"
)

const (
	presetDefault  = "default"
	presetAdvisory = "advisory"
	presetStrict   = "strict"
)

var presets = []string{presetDefault, presetAdvisory, presetStrict}

// Policy is a parsed policy file. docs/policy.md explains each key.
type Policy struct {
	Checks  map[string][]string
	Require []string
	// OnStop says what happens at the end of a turn that has findings.
	OnStop string
	// FailOnError means that a gate that breaks blocks the commit.
	FailOnError bool
	Receipts    bool
	// MetadataOnly means that no content is kept past its turn.
	MetadataOnly bool
	Waivers      Waivers

	name     string
	preset   string
	outcomes rules
	paths    []pathRule
}

type rules map[reconcile.Outcome]*rule

type rule struct {
	line          int
	level         reconcile.Level
	minConfidence reconcile.Confidence
	max           int
}

type pathRule struct {
	patterns []string
	outcomes rules
}

// Default returns the policy of a repository that has none.
func Default() Policy {
	return Policy{name: "default policy", preset: presetDefault, OnStop: StopNotify}
}

// WithPreset returns the policy with another preset.
func (p Policy) WithPreset(name string) (Policy, error) {
	if !slices.Contains(presets, name) {
		return p, fmt.Errorf("unknown preset %q; %s", name, choices(presets))
	}
	p.preset = name
	return p, nil
}

// Tightened returns the policy with each safeguard that the other one asks for.
func (p Policy) Tightened(other Policy) Policy {
	p.FailOnError, p.MetadataOnly = p.FailOnError || other.FailOnError, p.MetadataOnly || other.MetadataOnly
	p.Waivers.LabelOnly = p.Waivers.LabelOnly || other.Waivers.LabelOnly
	checks := map[string][]string{}
	for _, kind := range checkKinds {
		checks[kind] = slices.Concat(p.Checks[kind], other.Checks[kind])
		if slices.Contains(other.Require, kind) && !slices.Contains(p.Require, kind) {
			p.Require = append(slices.Clip(p.Require), kind)
		}
	}
	p.Checks = checks
	if other.preset == presetStrict {
		p.preset = presetStrict
	}
	if other.OnStop == StopFeedback {
		p.OnStop = StopFeedback
	}
	return p
}

// String says where the policy came from.
func (p Policy) String() string {
	if p.preset == presetDefault {
		return p.name
	}
	return p.name + " (" + p.preset + ")"
}
