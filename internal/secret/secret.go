// Package secret finds and masks credentials, by what is written around them, by their issuer's prefix and by their randomness.
// It reads no disk, clock or network, compiles no pattern, and takes time in proportion to the text.
package secret

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Mask stands where a secret was, in what is shown.
const Mask = "[secret]"

// What is stored and compared has a mask with a fingerprint, such as [secret:3fa9c1], so that a changed secret is still a change.
const (
	maskStart       = "[secret:"
	fingerprintSize = 6
	maskSize        = len(maskStart) + fingerprintSize + len("]")
)

func fingerprintOf(value string) string {
	sum := sha256.Sum256([]byte(value))
	return hex.EncodeToString(sum[:fingerprintSize/2])
}

// maskAt returns the length of the mask that a text starts with, or 0.
func maskAt(text string) int {
	switch {
	case strings.HasPrefix(text, Mask):
		return len(Mask)
	case strings.HasPrefix(text, maskStart):
		return len(text) - len(afterFingerprint(text[len(maskStart):]))
	}
	return 0
}

// afterFingerprint returns what follows a mask's fingerprint and bracket, which a cut may have shortened.
func afterFingerprint(text string) string {
	size := min(len(text), fingerprintSize)
	return strings.TrimPrefix(text[size-len(strings.TrimLeft(text[:size], digits+"abcdef")):], "]")
}

// Masked reports whether a text holds a mask.
func Masked(text string) bool {
	return strings.Contains(text, maskStart) || strings.Contains(text, Mask)
}

// Masker puts masks with fingerprints in place of secrets. Masking twice changes no mask, and lines stay lines.
// Once it has met a secret or its mask, it knows that secret with nothing around it. The zero value is ready for use.
type Masker struct {
	known  map[string]bool
	met    []string
	frozen bool
	// Found, if set, is told of each secret and its mask.
	Found func(value, mask string)
}

// Known returns the fingerprints that the Masker has met, in that order.
func (m *Masker) Known() []string { return m.met }

// Learn adds fingerprints that another Masker has met.
func (m *Masker) Learn(fingerprints ...string) {
	if m.known == nil {
		m.known = map[string]bool{}
	}
	for _, fingerprint := range fingerprints {
		if !m.known[fingerprint] && !m.frozen {
			m.known[fingerprint], m.met = true, append(m.met, fingerprint)
		}
	}
}

// KnowsAny reports whether it has met a secret, which it would then know in any text.
func (m *Masker) KnowsAny() bool { return len(m.known) > 0 }

// Frozen returns a Masker that knows what this one does and learns no more, so that it masks equal texts alike in any order.
func (m *Masker) Frozen() *Masker { return &Masker{known: m.known, frozen: true} }

// Throughout calls mask, and again if that met new secrets, since one may have come before what gave it away.
func (m *Masker) Throughout(mask func()) {
	before := len(m.known)
	if mask(); len(m.known) > before {
		mask()
	}
}

func (m *Masker) maskFor(value string) string {
	m.Learn(fingerprintOf(value))
	if m.Found != nil {
		m.Found(value, MaskOf(value))
	}
	return MaskOf(value)
}

// MaskOf returns the mask that a Masker gives a secret.
func MaskOf(value string) string { return maskStart + fingerprintOf(value) + "]" }

// Text masks prose, code, a command line or its output. A command line keeps its quotes and operators.
func (m *Masker) Text(text string) string {
	plain := withoutColors(text) // a colour can lie between a name and its value
	s := scanner{Masker: m, text: plain}
	if s.scan(); s.done == 0 {
		return text
	}
	return s.out.String() + plain[s.done:]
}

// Hide masks a text that is to be shown, with no fingerprints.
func Hide(text string) string { return Shown(new(Masker).Text(text), func(string) {}) }

// Shown takes the fingerprints out of a masked text, and tells found of each.
func Shown(masked string, found func(fingerprint string)) string {
	parts := strings.Split(masked, maskStart)
	for i, part := range parts[1:] {
		parts[i+1] = afterFingerprint(part)
		found(part[:len(part)-len(parts[i+1])])
	}
	return strings.Join(parts, Mask)
}

func withoutColors(text string) string {
	if !strings.Contains(text, "\x1b[") {
		return text
	}
	parts := strings.Split(text, "\x1b[")
	for i, part := range parts[1:] {
		if parts[i+1] = strings.TrimLeft(part, "0123456789;?"); parts[i+1] != "" && isLetter(parts[i+1][0]) {
			parts[i+1] = parts[i+1][1:]
		}
	}
	return strings.Join(parts, "")
}
