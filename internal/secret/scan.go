package secret

import "strings"

// scanner reads a text once, word by word. No rule looks further than longestValue, or than the secret that it masks.
type scanner struct {
	*Masker
	text string
	out  strings.Builder
	// done is how much of the text has gone to out, and judged how much is known not to be a random string.
	done, judged int

	// The line runs from start to end, and its content begins at first.
	start, first, end int
	command           command
	layout            layout
	hint              hint
	// inCookies means that every name on the rest of the line may hold a key.
	inCookies bool
}

const longestValue = 512

func (s *scanner) hide(from, to int) {
	s.out.WriteString(s.text[s.done:from])
	s.out.WriteString(s.maskFor(s.text[from:to]))
	s.done, s.hint = to, hint{}
}

// ahead returns the next stretch of the line.
func (s *scanner) ahead(at int) string { return s.text[at:min(s.end, at+longestValue)] }

// behind returns the last few bytes before a place in the line.
func (s *scanner) behind(at int) string { return s.text[max(s.start, at-32):at] }

func (s *scanner) scan() {
	for line := range strings.Lines(s.text) {
		content := strings.TrimRight(line, " \t\r\n")
		s.end = s.start + len(content)
		s.first = s.end - len(strings.TrimLeft(content, " \t+-"))
		if !s.followLayout() {
			s.scanLine()
		}
		if s.inCookies = false; !strings.HasSuffix(content, `\`) {
			s.command = command{}
		}
		if content == "" || strings.IndexByte(`(:=>\`, content[len(content)-1]) < 0 { // nothing says that a value follows
			s.hint = hint{}
		}
		s.start += len(line)
	}
}

func (s *scanner) scanLine() {
	for at := max(s.start, s.done); at < s.end; at = max(at, s.done) {
		switch c := s.text[at]; {
		case isWordPart(c):
			to := s.runEnd(at, isWordPart)
			s.scanWord(at, to)
			at = to
		case c == '[' && maskAt(s.ahead(at)) > 0:
			size := maskAt(s.ahead(at))
			if size == maskSize {
				s.Learn(strings.Clone(s.text[at+len(maskStart) : at+size-1]))
			}
			at += size
		case c == '\\' && at+1 < s.end && strings.IndexByte("nrt", s.text[at+1]) >= 0: // an escape is no part of the next word
			s.command, at = command{}, at+2
		case c == ';' || c == '|' || c == '&':
			s.command = command{}
			at++
		default:
			at++
		}
	}
}

func (s *scanner) runEnd(at int, within func(byte) bool) int {
	for at < s.end && within(s.text[at]) {
		at++
	}
	return at
}

func (s *scanner) scanWord(from, to int) {
	word := s.text[from:to]
	if s.hideToken(from, to) || s.hideKnown(from, to) || s.hideRandom(from) || s.hideArgument(from, to) || s.hideLogin(from, to) ||
		s.hideHinted(from) {
		return
	}
	kind := kindOf(word)
	if s.inCookies {
		kind = max(kind, possibleKey)
	}
	if kind > ordinary {
		s.hideValue(from, to, kind)
	}
	if s.done <= from {
		s.noteHint(word, to, kind)
	}
}

// hideKnown masks a secret that was met before.
func (s *scanner) hideKnown(from, to int) bool {
	if len(s.known) == 0 {
		return false
	}
	ends := []int{from + len(strings.TrimRight(s.text[from:to], ".")), 0}
	if from == s.start || !isPasswordPart(s.text[from-1]) {
		ends[1] = from + len(strings.TrimRight(s.text[from:s.runEnd(to, isPasswordPart)], "."))
	}
	for _, end := range ends {
		if end > from && isDistinctive(s.text[from:end]) && s.known[fingerprintOf(s.text[from:end])] {
			s.hide(from, end)
			return true
		}
	}
	return false
}

// hideLogin masks the password in scheme://user:password@host and in user:password@tcp(host), and a token in place of the user.
func (s *scanner) hideLogin(from, to int) bool {
	if to == s.end || s.text[to] != ':' {
		return false
	}
	address := s.ahead(from)
	address = address[:indexOrEnd(address, " \t\"'`\\")]
	if strings.HasPrefix(s.ahead(to), "://") && to+len("://")-from <= len(address) {
		address, from = address[to+len("://")-from:], to+len("://")
	} else if !strings.Contains(address, "@tcp(") && !strings.Contains(address, "@unix(") {
		return false
	}
	sign := strings.IndexByte(address, '@')
	if sign < 0 {
		return false
	}
	login := address[:strings.LastIndexByte(address[:sign+indexOrEnd(address[sign:], "/?,")], '@')]
	user, password, _ := strings.Cut(login, ":")
	afterPort := strings.TrimLeft(password, digits)
	switch {
	case Masked(login) || strings.ContainsAny(user, "/?#([") || afterPort != password && strings.IndexAny(afterPort, "/?#,") == 0:
		return false
	case len(user) >= 20 && isGenerated(user) && !isGenerated(password):
		s.hide(from, from+len(login))
	case password != "" && !isPlaceholder(password):
		s.hide(from+len(user)+len(":"), from+len(login))
	default:
		return false
	}
	return true
}

func indexOrEnd(text, chars string) int {
	if i := strings.IndexAny(text, chars); i >= 0 {
		return i
	}
	return len(text)
}

const digits = "0123456789"

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool       { return isLower(c) || isUpper(c) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isWordPart(c byte) bool     { return isAlphanumeric(c) || c == '_' || c == '-' || c == '.' }
func isEncodedPart(c byte) bool  { return isWordPart(c) || c == '+' || c == '/' }
func isPasswordPart(c byte) bool { return isEncodedPart(c) || strings.IndexByte("!@#$%^*~", c) >= 0 }

func has(text string, is func(byte) bool) bool {
	for i := range len(text) {
		if is(text[i]) {
			return true
		}
	}
	return false
}

func count(text string, is func(byte) bool) (n int) {
	for i := range len(text) {
		if is(text[i]) {
			n++
		}
	}
	return n
}

func all(text string, is func(byte) bool) bool {
	return !has(text, func(c byte) bool { return !is(c) })
}

// listed reports whether a word, in any case, is in a list that has a space on both sides of each.
func listed(list, word string) bool {
	return word != "" && strings.Contains(list, " "+strings.ToLower(word)+" ")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
