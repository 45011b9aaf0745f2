package secret

import "strings"

// hint is a word that speaks of secrets. What looks like one shortly after it is one, whatever the syntax between them.
type hint struct {
	until int
	// ofPassword lets a chosen password count, and not only a generated key. bare means that it needs no quotes.
	ofPassword, bare bool
}

const hintReach = 80

// noteHint takes a hint from the word that ends at to.
func (s *scanner) noteHint(word string, to int, kind kind) {
	opensCall := to < s.end && s.text[to] == '('
	switch {
	case word == "htpasswd" || word == "sqlplus" || word == "--from-literal":
		s.hint = hint{to + hintReach, true, true}
	case kind == password && !strings.EqualFold(word, "pass") || word == "ConvertTo-SecureString":
		s.hint = hint{to + hintReach, true, false}
	case opensCall && takesLogin(word) || word == "auth" && hasAnyPrefix(s.ahead(to), "=(", " = ("):
		s.hint = hint{to + hintReach, true, false}
	case kind == credential || len(word) == 34 && strings.HasPrefix(word, "AC"): // Twilio's account id comes before its token
		s.hint = hint{until: to + hintReach}
	}
}

func takesLogin(function string) bool {
	for _, ending := range []string{"login", "Login", "Auth", "auth", "getConnection", "Credential", "Credentials", "authenticate"} {
		if strings.HasSuffix(function, ending) {
			return true
		}
	}
	return false
}

// hideHinted masks a string, an element's text or a line of its own that a hint reaches.
func (s *scanner) hideHinted(from int) bool {
	if from >= s.hint.until || from == s.start {
		return false
	}
	before, text := s.text[from-1], s.ahead(from)
	text = text[:indexOrEnd(text, " \t\"'<\\`;&|()")]
	rest := s.ahead(from + len(text))
	isEnclosed := rest != "" && (rest[0] == before && (before == '"' || before == '\'') || before == '>' && rest[0] == '<')
	isAlone := rest == "" && (from == s.first || strings.HasSuffix(s.behind(from), "!!str "))
	if s.hint.bare {
		text = text[:indexOrEnd(text, "@=")]
	} else if !isEnclosed && !isAlone || hasAnyPrefix(rest, `":`) {
		return false
	}
	isKey := len(text) >= 12 && isGenerated(text) && strings.Count(text, "-") < 4
	isChosen := s.hint.ofPassword && len(text) >= 8 && has(text, isUpper) && has(text, isLower) && isMixed(text) &&
		!strings.Contains(text, "_")
	if !isKey && !isChosen || strings.ContainsAny(text, "/.:") || isPlaceholder(text) || isPublicName(labelIn(s.behind(from))) {
		return false
	}
	s.hide(from, from+len(text))
	return true
}
