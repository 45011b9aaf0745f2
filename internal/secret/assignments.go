package secret

import "strings"

// syntax is how firmly the text ties a value to a name.
type syntax int

const (
	nearby  syntax = iota // the password is VALUE; f("password", "VALUE")
	bare                  // password = VALUE, which may be code
	setting               // the same, alone on its line
	literal               // PASSWORD=VALUE; password = "VALUE"; --password=VALUE
)

// value is a place in the text that may hold a secret.
type value struct {
	from, to int
	quoted   bool
}

// hideValue masks what the name that lies between from and to is given.
func (s *scanner) hideValue(from, to int, kind kind) {
	name := s.text[from:to]
	s.inCookies = s.inCookies || listed(" cookie set-cookie --cookie ", name)
	link, ok := linkIn(s.ahead(to))
	if !ok {
		return
	}
	opensLine := from <= s.first || strings.Trim(s.behind(from), "\"' \t+-#→:"+digits) == "" && !strings.Contains(s.behind(from), `"`)
	at, isHeader := to+link.size, false
	inQuotes := at + len(quoteAt(s.ahead(at)))
	if scheme, _, spaced := strings.Cut(s.ahead(inQuotes), " "); spaced && listed(" bearer basic token apikey bot ", scheme) {
		at, isHeader = inQuotes+len(scheme)+1, link.sign != " "
	}
	v := s.valueAt(at, opensLine && link.size > 1 && link.sign != " " && !isHeader)
	isNextName := hasAnyPrefix(s.ahead(v.to), `":`, `\":`)
	if (link.sign == "," || link.sign == "(") && (!v.quoted || isNextName) {
		return
	}
	how := s.syntaxOf(from, name, link, v)
	if isHeader && kind == credential {
		how = literal
	} else if rest := strings.TrimSpace(s.ahead(v.to)); how == bare && opensLine && (rest == "" || rest[0] == '#') {
		how = setting
	}
	if isAboutTests(name, s.text[v.from:v.to], how, opensLine || link.size == 1 || !hasAnyPrefix(s.ahead(to), ":", " ")) {
		return
	}
	if isSecret(s.text[v.from:v.to], name, kind, how) {
		s.hide(v.from, v.to)
	}
}

// isAboutTests reports whether a name that ends in "pass" is likelier the verb, as in "All tests pass: `make test`".
func isAboutTests(name, value string, how syntax, isSet bool) bool {
	stem, isPass := strings.CutSuffix(strings.ToLower(name), "pass")
	switch {
	case !isPass || !has(name, isLower) || name[0] == '-' && how == nearby:
		return false
	case stem != "" && !strings.HasSuffix(stem, "-") && !strings.HasSuffix(name, "Pass"): // db_pass, storepass
		return false
	case strings.HasSuffix(stem, "store") || strings.HasSuffix(stem, "db"):
		return false
	}
	isPassword := len(value) >= 6 && (isMixed(value) || isGenerated(value)) && !strings.ContainsAny(value, " ./") && value[0] != '#'
	return !isSet || how == nearby || !isPassword
}

func (s *scanner) syntaxOf(from int, name string, link link, v value) syntax {
	before, isConstant := s.behind(from), !has(name[strings.LastIndexByte(name, '.')+1:], isLower)
	switch link.sign {
	case ",", "(", "|":
		if isConstant && link.sign == "," { // define("NAME", "value"), getenv("NAME", "default")
			return literal
		}
		return nearby
	case " ":
		isDirective := strings.HasSuffix(before, "ENV ") || strings.HasSuffix(before, "#define ") ||
			(strings.HasSuffix(before, " set ") || strings.HasSuffix(before, "/:")) && strings.Contains(name, "_") ||
			name == "password" && strings.Contains(before, "login ") && strings.Contains(s.ahead(s.start), "machine ")
		isClause := isConstant || strings.HasSuffix(before, "with ") || strings.HasSuffix(before, "encrypted ") ||
			strings.HasSuffix(strings.ToLower(s.behind(v.from)), " by '")
		isSQL := isClause && strings.HasSuffix(s.behind(v.from), " '")
		if isDirective || isSQL || name[0] == '-' && v.quoted {
			return literal
		} else if name[0] == '-' && len(name) > 2 && v.to-v.from > 9 {
			return setting
		}
		return nearby
	case ">":
		if !strings.HasPrefix(s.ahead(v.to), "</") && !strings.HasPrefix(s.ahead(v.to), "]]>") {
			return nearby
		}
		return literal
	}
	isUnspaced := link.size == len(link.sign) && (link.sign == "=" || link.sign == ":-")
	text, inCall := s.text[v.from:v.to], strings.Contains(before, "(") || strings.HasSuffix(before, ", ") || from == s.first && v.to < s.end
	isOption := !inCall && !isExpression(text) && !namesSecret(text) && len(text) >= 6
	isProperty := from == s.first && strings.Count(name, ".") > 1
	isParameter := strings.TrimRight(before, "?&;") != before
	if v.quoted || isUnspaced && (isConstant || isParameter || name[0] == '-' || isOption || isProperty) {
		return literal
	}
	return bare
}

// link is what stands between a name and its value. Its sign is a space if only spaces and small words do.
type link struct {
	sign string
	size int
}

// linkIn reads the link at the start of what follows a name.
func linkIn(after string) (link, bool) {
	rest := strings.TrimLeft(after, "\\\"'`])*")
	wasQuoted := strings.ContainsAny(after[:len(after)-len(rest)], `"'`)
	spaced := strings.TrimLeft(rest, " \t")
	linked := func(sign, value string) (link, bool) {
		return link{sign, len(after) - len(strings.TrimLeft(value, " \t"))}, value != ""
	}
	// name="password" value="…", and the same in JSON
	if pair, ok := strings.CutPrefix(strings.TrimLeft(spaced, ", \\\""), "value"); ok && wasQuoted {
		if inner, ok := linkIn(pair); ok && (inner.sign == "=" || inner.sign == ":") {
			return linked("=", pair[inner.size:])
		}
	}
	if typed := afterType(spaced); typed != "" {
		return linked("=", typed)
	}
	switch {
	case hasAnyPrefix(spaced, "==", "::", "://"):
		return link{}, false
	case hasAnyPrefix(spaced, "||", "??", "or "):
		return linked(",", spaced[2:])
	case strings.HasPrefix(spaced, ","):
		if !wasQuoted {
			return link{}, false
		}
		return linked(",", strings.TrimPrefix(strings.TrimLeft(spaced[1:], " "), "default="))
	case strings.HasPrefix(rest, ">"):
		return linked(">", strings.TrimPrefix(rest[1:], "<![CDATA["))
	case strings.HasPrefix(rest, "("):
		return linked("(", rest[1:])
	}
	for _, sign := range []string{":=", "=>", "?=", ":-", "=", ":", "| "} {
		if value, ok := strings.CutPrefix(spaced, sign); ok {
			return linked(strings.TrimSpace(sign), strings.TrimPrefix(value, "** "))
		}
	}
	if spaced == rest {
		return link{}, false
	}
	for _, word := range []string{"is ", "is: ", "was ", "now ", "to ", "BY ", "by "} {
		spaced = strings.TrimPrefix(spaced, word)
	}
	return linked(" ", spaced)
}

// afterType returns the quoted value in `: str = "…"` or `string = "…"`, or "".
func afterType(text string) string {
	declared, value, _ := strings.Cut(text[:min(len(text), 32)], "= ")
	name := strings.TrimSpace(strings.TrimPrefix(declared, ":"))
	isType := name != "" && all(name, func(c byte) bool { return isAlphanumeric(c) || strings.IndexByte("&?[]", c) >= 0 })
	if !isType || quoteAt(value) == "" {
		return ""
	}
	return text[len(declared)+len("= "):]
}

// quoteAt returns the opening quote that a text starts with, or "".
func quoteAt(text string) string {
	for _, quote := range []string{`"`, `'`, "`", `\"`, `b"`, `b'`, `r"`, `@"`} {
		if strings.HasPrefix(text, quote) {
			return quote
		}
	}
	return ""
}

// valueAt reads a quoted or a bare value. One in a settings file may hold the signs that end a word in a shell.
func (s *scanner) valueAt(at int, inSettings bool) value {
	if quote := quoteAt(s.ahead(at)); quote != "" {
		at += len(quote)
		text := s.ahead(at)
		end := strings.Index(text, strings.TrimLeft(quote, "br@"))
		// In `grep "token=" a | cut -d"="` the quote closes a string, and what follows is the rest of the command.
		isCommand := end > 0 && (strings.IndexAny(text, " |&;)>,") == 0 ||
			strings.Contains(text[:end], " ") && strings.ContainsAny(text[:end], "|&;<>()$\"'"))
		if isCommand || end > 0 && quote == "`" && strings.Contains(text[:end], " ") {
			return value{from: at, to: at}
		} else if end >= 0 {
			return value{at, at + len(strings.TrimRight(text[:end], `\`)), true}
		}
	}
	stops := " \t\"'`\\;&|<>(),"
	if inSettings {
		stops = " \t\"'`"
	}
	to := at + indexOrEnd(s.ahead(at), stops)
	if to-at == longestValue && isRandom(s.text[at:to]) {
		to = s.runEnd(to, func(c byte) bool { return isEncodedPart(c) || c == '=' })
	}
	if hasAnyPrefix(s.ahead(to), "(") || strings.HasSuffix(s.text[at:to], "...") { // a call, or the start of an example
		return value{from: at, to: at}
	}
	return value{from: at, to: at + len(strings.TrimRight(s.text[at:to], ".,;:]})*"))}
}
