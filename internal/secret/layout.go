package secret

import (
	"slices"
	"strings"
)

// layout is what earlier lines say about this one.
type layout struct {
	inPrivateKey, inPublicBlock bool
	// Lines that are indented by more than blockIndent are a secret's text, or the entries of a Kubernetes Secret.
	inBlock, inEntries bool
	blockIndent        int
	// manifest is the kind of the Kubernetes object, once that has been looked for.
	manifest string
	// named is the variable that a `name:` line spoke of, whose `value:` may follow.
	named string
	// In a table of comma-separated values, secretColumn counts from 1.
	columns, secretColumn int
}

// followLayout masks a line that earlier ones give away, and reports whether there is no more to do for it.
func (s *scanner) followLayout() bool {
	l, content, indent := &s.layout, s.text[s.first:s.end], s.first-s.start
	if content == "" {
		return true
	}
	if s.followArmor() || s.followTable(content) {
		return false
	}
	name, rest, _ := strings.Cut(content[:min(len(content), longestValue)], ":")
	rest = strings.TrimLeft(rest, " ")
	if indent <= l.blockIndent {
		l.inBlock, l.inEntries = false, false
	}
	opensBlock := listed(" | |- |+ > >- >+ ", rest[:min(len(rest), 3)])
	switch {
	case l.inBlock:
		return s.hideWhole(s.first, s.end)
	case l.inEntries && !opensBlock:
		from, to := settingIn(content)
		return s.hideWhole(s.first+from, s.first+to)
	case opensBlock && !l.inEntries:
		l.inBlock, l.blockIndent = all(name, isWordPart) && kindOf(name) >= credential, indent
	case name == "kind":
		l.manifest = rest
	case rest == "" && (name == "stringData" || name == "data" && s.manifest() == "Secret"):
		l.inEntries, l.blockIndent = true, indent
	case name == "name" || name == `"name"` || name == "key":
		l.named = strings.Trim(rest, `"',`)
	case (name == "value" || name == `"value"`) && rest != "" && kindOf(l.named) > ordinary:
		v := s.valueAt(s.first+strings.Index(content[len(name):], rest)+len(name), true)
		if isSecret(s.text[v.from:v.to], l.named, kindOf(l.named), literal) {
			s.hide(v.from, v.to)
		}
	}
	return false
}

// followTable masks a row's cell in the column that the header gave a secret's name. It reports whether the line is a row.
func (s *scanner) followTable(content string) bool {
	l := &s.layout
	if l.secretColumn > 0 && strings.Count(content, ",")+1 == l.columns {
		cells := strings.Split(content, ",")
		from := s.end - len(strings.Join(cells[l.secretColumn-1:], ","))
		if cell := cells[l.secretColumn-1]; !strings.ContainsAny(cell, " \"'") {
			s.hideWhole(from, from+len(cell))
		}
		return true
	}
	if l.secretColumn = 0; all(content, func(c byte) bool { return isWordPart(c) || c == ',' }) && !strings.HasSuffix(content, ",") {
		names := strings.Split(content, ",")
		if l.columns = len(names); l.columns > 1 {
			l.secretColumn = 1 + slices.IndexFunc(names, func(name string) bool { return kindOf(name) >= credential })
		}
	}
	return false
}

// manifest looks ahead once, since kubectl prints an object's data before its kind.
func (s *scanner) manifest() string {
	if s.layout.manifest == "" {
		_, rest, _ := strings.Cut(s.text[s.end:], "kind: ")
		if s.layout.manifest = rest[:indexOrEnd(rest, "\r\n")]; s.layout.manifest == "" {
			s.layout.manifest = "none"
		}
	}
	return s.layout.manifest
}

func (s *scanner) hideWhole(from, to int) bool {
	if from == to || isPlaceholder(s.text[from:to]) {
		return false
	}
	s.hide(from, to)
	return true
}

// followArmor masks the body of a private key, on its own lines or in one string. It reports whether the line is part of one.
func (s *scanner) followArmor() bool {
	l, at, isKey := &s.layout, s.first, s.layout.inPrivateKey
	for at < s.end {
		body, label, found := strings.Cut(s.text[at:s.end], "-----")
		if l.inPrivateKey {
			s.hideKeyMaterial(at, at+len(body), found)
		}
		if opening := s.text[at : at+len(body)]; strings.Contains(opening, "BEGIN ") {
			l.inPrivateKey = found && strings.Contains(opening, "PRIVATE KEY")
			l.inPublicBlock = found && !l.inPrivateKey
		} else if found && strings.HasPrefix(opening, "END ") {
			l.inPrivateKey, l.inPublicBlock = false, false
		}
		if isKey = isKey || l.inPrivateKey; !found {
			break
		}
		at = s.end - len(label)
	}
	return isKey
}

// hideKeyMaterial masks a stretch that is all base64. Other words end the key, whose last line may have been cut off.
func (s *scanner) hideKeyMaterial(from, to int, beforeArmor bool) {
	const padding = " \t\"'`,+;"
	text := strings.TrimLeft(s.text[from:to], padding)
	from = to - len(text)
	text = strings.TrimRight(text, padding)
	material := strings.NewReplacer(`\n`, "", `\r`, "", "=", "").Replace(text)
	switch isSpacedOut := beforeArmor && len(material) > 64; {
	case material == "" || Masked(text) || hasAnyPrefix(text, "Proc-Type:", "DEK-Info:", "Version:", "Comment:"):
	case all(material, func(c byte) bool { return isEncodedPart(c) && c != '.' || c == ' ' && isSpacedOut }):
		s.hide(from, from+len(text))
	default:
		s.layout.inPrivateKey = false
	}
}
