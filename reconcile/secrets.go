package reconcile

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/secret"
)

// secrets are the values behind masks. They serve only to find the ids of format 1, which were made from unmasked text.
type secrets map[string]string

func (s secrets) unmask(text string) string {
	if !secret.Masked(text) {
		return text
	}
	for mask, value := range s {
		text = strings.ReplaceAll(text, mask, value)
	}
	return text
}

// MaskSecrets masks the input as the ledger's contents were masked, so that the two compare, and so that no finding
// can quote a secret or a piece of one. The sessions' events are changed in place.
func (in *Input) MaskSecrets() {
	if in.Change != nil {
		change := *in.Change
		change.unmasked, change.History = in.Change, slices.Clone(change.History)
		in.Change = &change
	}
	in.Descriptions = slices.Clone(in.Descriptions)
	in.secrets = secrets{}
	m := secret.Masker{Found: func(value, mask string) { in.secrets[mask] = value }}
	m.Throughout(func() {
		for _, session := range append(slices.Clip(in.Sessions), event.Session{Events: in.Own}) {
			for i := range session.Events {
				session.Events[i].Mask(&m)
			}
		}
		if in.Change != nil {
			in.Change.Files = event.MaskFiles(&m, in.Change.Files)
			for i, patch := range in.Change.History {
				in.Change.History[i].Files = event.MaskFiles(&m, patch.Files)
			}
		}
		for i := range in.Descriptions {
			d := &in.Descriptions[i]
			d.Text, d.Replaces, d.Also = m.Text(d.Text), m.Text(d.Replaces), event.MaskFiles(&m, d.Also)
		}
	})
}
