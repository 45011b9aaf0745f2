package secret

import "strings"

// These are the prefixes that issuers give their tokens. Those of the first list start nothing else.
var (
	surePrefixes = []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", "glptt-", "xoxa-",
		"xoxb-", "xoxc-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-", "AIza", "ya29.", "GOCSPX-", "sk_live_", "sk_test_",
		"rk_live_", "rk_test_", "whsec_", "sk-ant-", "sk-proj-", "sk-or-v1-", "shpat_", "shpss_", "shpca_", "dop_v1_", "doo_v1_",
		"dckr_pat_", "lin_api_", "sntrys_", "sntryu_", "xkeysib-", "tskey-", "AGE-SECRET-KEY-", "sb_secret_", "lsv2_", "PMAK-",
		"NRAK-", "ATATT", "sq0atp-", "sq0csp-", "glsa_", "pscale_"}
	likelyPrefixes = []string{"sk-", "sk_", "npm_", "hf_", "pypi-", "SG.", "hvs.", "hvb.", "gsk_", "xai-", "pplx-", "r8_", "sbp_",
		"dapi", "glc_", "key-", "secret_", "ntn_", "nvapi-", "tvly-", "figd_", "rubygems_", "pul-", "dp.pt.", "dp.st.", "nfp_",
		"re_", "fm2_", "sgp_", "sqp_", "squ_"}
	// These start ids, checksums and public keys.
	publicPrefixes = []string{"sha1-", "sha256-", "sha384-", "sha512-", "toolu_", "srvtoolu_", "msg_", "req_", "resp_", "call_",
		"chatcmpl-", "prt_", "ses_", "session_", "pk_", "price_", "prod_", "cus_", "sub_", "user_", "org_", "dpl_", "prj_",
		"team_", "AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj", "iVBOR", "_ZN"}
)

// webhooks are the addresses whose path is the credential.
var webhooks = []string{"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/", "discord.com/api/webhooks/",
	"discordapp.com/api/webhooks/", "hooks.zapier.com/hooks/catch/", "mainnet.infura.io/v3/", "sepolia.infura.io/v3/"}

const shortestBody, shortestLikelyBody = 12, 20

// hideToken masks a word that has an issuer's shape.
func (s *scanner) hideToken(from, to int) bool {
	word := strings.TrimRight(strings.TrimLeft(s.text[from:to], "-"), ".")
	if len(word) < len("discord.com") {
		return false
	}
	from = to - len(strings.TrimLeft(s.text[from:to], "-"))
	if hook, ok := cutAnyPrefix(s.ahead(from), webhooks); ok {
		from += len(s.ahead(from)) - len(hook)
		word = s.text[from:s.runEnd(from, isEncodedPart)]
		if len(word) < shortestLikelyBody || isPlaceholder(word) {
			return false
		}
	} else if !isToken(word) {
		return false
	}
	s.hide(from, from+len(word))
	return true
}

func isToken(word string) bool {
	if len(word) <= shortestBody+len("sk-") {
		return false
	}
	if body, ok := cutAnyPrefix(word, surePrefixes); ok {
		return len(body) >= shortestBody && (has(body, isDigit) || !strings.ContainsAny(body, "-_")) && !isPlaceholder(body)
	}
	if body, ok := cutAnyPrefix(word, likelyPrefixes); ok {
		return len(body) >= shortestLikelyBody && isGenerated(body) && !isUUID(body)
	}
	isAWSKey := len(word) == 20 && hasAnyPrefix(word, "AKIA", "ASIA") && !has(word, isLower) && all(word, isAlphanumeric)
	isJWT := strings.HasPrefix(word, "eyJ") && strings.Contains(word, ".") && len(word) > 30
	return isAWSKey && !strings.HasSuffix(word, "EXAMPLE") || isJWT
}

func cutAnyPrefix(text string, prefixes []string) (string, bool) {
	for _, prefix := range prefixes {
		if text[0] == prefix[0] && strings.HasPrefix(text, prefix) {
			return text[len(prefix):], true
		}
	}
	return "", false
}

// hideRandom masks a long random string of both cases, unless it is a path or what precedes it says that it is no secret.
// Most hexadecimal is left to the names, since it is usually a hash.
func (s *scanner) hideRandom(from int) bool {
	const shortest = 20
	if from = max(from, s.first); from < s.judged {
		return false
	}
	if s.judged = s.runEnd(from, isEncodedPart); s.judged-from < shortest {
		return false
	}
	to := s.runEnd(s.judged, func(c byte) bool { return c == '=' })
	if to < s.end && isAlphanumeric(s.text[to]) { // that sign assigns, and does not pad
		return false
	}
	for from > max(s.first, s.done) && strings.IndexByte("+/", s.text[from-1]) >= 0 {
		from--
	}
	value := strings.TrimRight(s.text[from:to], ".")
	if len(value) != 32 && !isRandom(value) || s.layout.inPublicBlock || !mayBeSecretAfter(s.behind(from), value) || isPublic(value) {
		return false
	}
	s.hide(from, from+len(value))
	return true
}

// isPublic reports whether a random string has the form of a path, an id or a checksum.
func isPublic(value string) bool {
	isPath := strings.Contains(value, "/") && (strings.ContainsAny(value, "._-") || value[0] == '/' && !strings.ContainsAny(value, "+="))
	isGitHubID := strings.Contains(value[:min(len(value), 9)], "_kw")
	isAlphabet := strings.Contains(value, "BCDEFGHIJKLMNOPQRSTUVWXY")
	return isPath || isGitHubID || isAlphabet || hasAnyPrefix(value, publicPrefixes...) || isPlaceholder(value)
}

// mayBeSecretAfter asks less length of a string that is in quotes or given to a variable.
func mayBeSecretAfter(before, value string) bool {
	const shortestQuoted, shortestBare = 24, 32
	label, unquoted := labelIn(before), strings.TrimRight(before, `"'`)
	isVariable := strings.HasSuffix(unquoted, "=") && label != "" && !has(label, isLower)
	if !isRandom(value) { // 32 hexadecimal digits are a common form of key, and seldom a commit
		return isVariable && len(value) == 32 && isGenerated(value) && !isPublicName(label) && all(value, isAlphanumeric)
	}
	isEncodedFile := strings.HasSuffix(before, "base64,")
	isQuoted := unquoted != before && len(value) >= shortestQuoted && all(value, isAlphanumeric)
	return !isPublicName(label) && !isEncodedFile && (len(value) >= shortestBare || isVariable || isQuoted)
}

// labelIn returns the last word of what precedes a value.
func labelIn(before string) string {
	label := strings.TrimRight(strings.TrimSuffix(before, `W/"`), " \t\"'`\\:=,(")
	return label[strings.LastIndexFunc(label, func(r rune) bool { return r > '~' || !isWordPart(byte(r)) })+1:]
}
