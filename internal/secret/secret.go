// Package secret finds credentials in text, by their shape or by the name that they are given.
package secret

import (
	"regexp"
	"strings"
	"sync"
)

// Mark stands where a secret was.
const Mark = "[secret]"

// shape is one way to recognise a secret. The last group of its pattern is the secret.
type shape struct {
	// cues are in lower case. Only a line that holds one is searched, since patterns are slow.
	cues    []string
	pattern *regexp.Regexp
	// confirms, if set, is given the groups, and rules out look-alikes.
	confirms func(groups []string) bool
}

const secretName = `(?:secret|token|passw(?:or)?d|passphrase|[_.-]pwd|_pass|credentials?|(?:api|access|account|auth|private|secret|signing|encryption|master|license)[_.-]?key(?:_base)?)`

var shapes = sync.OnceValue(func() []shape {
	of := func(cues, pattern string, confirms func([]string) bool) shape {
		return shape{strings.Split(cues, ","), regexp.MustCompile(pattern), confirms}
	}
	return []shape{
		of("ghp_,gho_,ghu_,ghs_,ghr_,github_pat_,glpat-", `((?:gh[pousr]_|github_pat_|glpat-)[\w-]{12,})`, nil),
		of("sk-,k_live_,k_test_,whsec_", `\b((?:sk-|[sr]k_live_|[sr]k_test_|whsec_)[\w-]{16,})`, looksRandom),
		of("xox,xapp-", `\b((?:xox[a-z]|xapp)-[\w-]{10,})`, nil),
		of("akia,asia", `\b((?:AKIA|ASIA)[A-Z0-9]{16})`, nil),
		of("aiza,ya29.,gocspx-", `\b((?:AIza|ya29\.|GOCSPX-)[\w-]{20,})`, nil),
		of("npm_,hf_,pypi-,dop_v1_,shpat_", `\b((?:npm_|hf_|dop_v1_|shpat_)[A-Za-z0-9]{30,}|pypi-[\w-]{50,})`, nil),
		of("sg.", `\b(SG\.[\w-]{20,}\.[\w-]{20,})`, nil),
		of("eyj", `\b(eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?)`, nil),
		of("hooks.slack.com,/api/webhooks/", `(?:hooks\.slack\.com/services|/api/webhooks)/([\w/-]{20,})`, nil),
		of("://", `://[^\s/:@]*:([^\s/]+)@`, isLiteral),
		of("sig=,signature=,?key=,&key=", `(?i)[?&](?:[\w-]*signature|sig|key)=([\w%+/=-]{16,})`, nil),
		of("authorization", `(?i)authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token)\s+([\w.~+/=-]{6,})`, nil),
		of("bearer ", `(?i)\bbearer ([\w.~+/=-]{16,})`, looksRandom),
		of("curl ", `\s(?:-u|--user)[ =]?["']?[^\s:"']+:([^\s"']+)`, isLiteral),
		of("mysql", `\bmysql\w*\s(?:[^|;&]*\s)?-p["']?([^\s"']+)`, isLiteral),
		of("secret ,token ,password ,passwd ,passphrase ,-key ", `(?i)--[\w-]*`+secretName+` ["']?([^\s"'-][^\s"']{3,})`, isArgument),
		of(nameCues, `(?i)`+secretName+`\\?["']?\]?\s*(?::\s*\w+\s*=|:=|=>|[:=])\s*(?:\\?"([^"\\]{4,}(?:\\[^"][^"\\]*)*)|'([^']{4,}))`, isLiteral),
		of(nameCues, `(?i)([\w.?&-]*`+secretName+`)([ \t]*[:=][ \t]*)([^\s"'`+"`"+`&=:>\\][^\s"'`+"`"+`&\\]{3,})`, isBareValue),
	}
})

// A cue that ends in "*" counts only as the end of a name that is given a value.
const nameCues = "secret*,token*,pass*,pwd*,credential*,key*"

// Mask returns text with Mark in place of each secret, and tells found of each. Lines stay lines.
func Mask(text string, found func(secret string)) string {
	if strings.Contains(text, "PRIVATE KEY") {
		text = maskPrivateKeys(text, found)
	}
	if cuedShapes(text) == 0 {
		return text
	}
	lines := strings.Split(text, "\n")
	for i := range lines {
		cued := cuedShapes(lines[i])
		for n, s := range shapes() {
			if cued&(1<<n) != 0 {
				lines[i] = s.maskLine(lines[i], found)
			}
		}
	}
	return strings.Join(lines, "\n")
}

func (s shape) maskLine(line string, found func(string)) string {
	var out strings.Builder
	done := 0
	for _, match := range s.pattern.FindAllStringSubmatchIndex(line, -1) {
		var groups []string
		var from, to int
		for i := 2; i < len(match); i += 2 {
			if match[i] >= 0 {
				from, to = match[i], match[i+1]
				groups = append(groups, line[from:to])
			}
		}
		if value := line[from:to]; !strings.HasPrefix(value, Mark) && (s.confirms == nil || s.confirms(groups)) {
			found(value)
			out.WriteString(line[done:from] + Mark)
			done = to
		}
	}
	return out.String() + line[done:]
}

// A key's block may have lost its start or its end to a cut.
var privateKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)(?:-----END |\z)|\A(.*?)-----END [A-Z ]*PRIVATE KEY`)
})

var keyMaterial = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:\\n)?[A-Za-z0-9+/]{20,}=*|[A-Za-z0-9+/]{2,}=+\r?$`)
})

func maskPrivateKeys(text string, found func(string)) string {
	return privateKey().ReplaceAllStringFunc(text, func(block string) string {
		masked := keyMaterial().ReplaceAllLiteralString(block, Mark)
		if masked != block {
			found(keyMaterial().FindString(block))
		}
		return masked
	})
}
