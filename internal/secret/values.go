package secret

import "strings"

const (
	// These follow a name such as "password" in code, settings and messages, and are no value.
	commonWords = " string bool boolean bytes number integer text true false null none undefined required optional" +
		" write read await inherit yes include omit same-origin empty missing invalid" +
		" unset hidden enabled disabled default auto unknown varchar 1password "
	// These are in a value that stands for a secret.
	placeholderWords = " your example placeholder redacted masked dummy fake sample todo here changeme replace insert "
	// These have digits, and are words of identifiers.
	technicalWords = " utf base sha md oauth int uint float argon pbkdf v s i u "
)

// isSecret judges the value of a name.
func isSecret(value, name string, kind kind, how syntax) bool {
	const shortest = 4
	if len(value) < shortest || isPlaceholder(value) || isLocation(value) {
		return false
	}
	if strings.Contains(value, " ") {
		isWordList := kind == credential && strings.Count(value, " ") >= 5 && !has(name, isLower)
		return (kind == password || isWordList) && how == literal && isPassphrase(value)
	}
	isLeet := how == setting && kind == password && !has(name, isLower) && isMixed(value) && all(value, isWordPart) // DB_PASS: my_s3cret
	if how != literal && isExpression(value) && !isLeet {
		return false
	}
	if kind == possibleKey {
		isVariable := how == literal && !has(name, isLower) && all(value, isAlphanumeric) && len(value) >= 8 && isMixed(value)
		isGnuPGKey := how == nearby && !has(value, isLower)
		isID := strings.EqualFold(name, "key") && (isGnuPGKey || strings.Count(value, "-") > 1 || strings.Contains(value, "."))
		return isVariable || isGenerated(value) && !isID && (len(value) >= 16 || how != nearby && !strings.EqualFold(name, "key"))
	}
	switch {
	case isGenerated(value):
		return how != nearby || (len(value) >= 16 || kind == password) && strings.Count(value, "-") < 5
	case !has(value, isLetter):
		return kind == password && how >= setting && all(value, isDigit)
	case how == nearby:
		return kind == password && len(value) >= 6 && isMixed(value) && !strings.ContainsAny(value, "./:=") && strings.Count(value, "-") < 3
	case how != literal && kindOfPart(value[:len(value)-1]) > ordinary: // password2
		return false
	case isMixed(value):
		return kind == password || how >= setting
	case how == literal:
		return !namesSecret(value)
	}
	// A plain word is more often a variable or a type.
	isWords := all(value, func(c byte) bool { return isLower(c) || c == '-' }) && !strings.EqualFold(name, "secret")
	isChosen := isWords && len(value) >= 6 && !namesSecret(value) || strings.ContainsAny(value[1:], "@#$%^")
	return how == setting && kind == password && isChosen
}

// isPlaceholder reports whether a value stands for a secret that is kept elsewhere, or left out.
func isPlaceholder(value string) bool {
	name, isVariable := strings.CutPrefix(value, "$")
	switch {
	case isVariable && all(name, isEncodedPart) && !isGenerated(name[:indexOrEnd(name, "/")]), Masked(value), listed(commonWords, value):
		return true
	case hasAnyPrefix(value, "{", "<", "[", "%s", "%v", "%(", "--", `\`) || value[0] == '%' && value[len(value)-1] == '%':
		return true
	}
	for _, sign := range []string{"${", "$(", "#{", "{{", "***", "...", "xxxx", "XXXX", "•"} {
		if strings.Contains(value, sign) {
			return true
		}
	}
	for part := range partsOf(value) {
		if len(part) > 3 && listed(placeholderWords, part) {
			return true
		}
	}
	return strings.HasSuffix(value, "EXAMPLEKEY") || strings.Trim(value, "x*-_.") == ""
}

// isLocation reports whether a value says where a secret is kept.
func isLocation(value string) bool {
	isPath := hasAnyPrefix(value, "/", "./", "../", "~/") && !isRandom(value)
	return isPath || strings.Contains(value, "://") ||
		hasAnyPrefix(value, `C:\`, "C:/", "workspace:", "npm:", "arn:", "env:", "file:", "vault:", "projects/")
}

// isExpression reports whether an unquoted value is code, such as config.key2 or items[0].
func isExpression(value string) bool {
	isCode := strings.ContainsAny(value, "._([{<") || strings.Contains(value, "::") || strings.IndexAny(value, "&*!@:") == 0
	_, inWords, _ := texture(value)
	isName := all(value, func(c byte) bool { return isWordPart(c) || strings.IndexByte("()[]{}<>&*!?@:,", c) >= 0 })
	readsAsWords := !isRandom(value) && (inWords*2 >= len(value) || !isMixed(value))
	return strings.Contains(value, "()") || isCode && isName && readsAsWords && !hasSymbolAndDigit(value)
}

func hasSymbolAndDigit(value string) bool {
	return strings.ContainsAny(value[1:], "!@&*") && has(value, isDigit)
}

// isMixed reports whether a value has letters and digits, other than as in "utf8" or "sha256".
func isMixed(value string) bool {
	previous := ""
	for part := range partsOf(value) {
		if isDigit(part[0]) && !listed(technicalWords, previous) {
			return has(value, isLetter)
		}
		previous = part
	}
	return false
}

// namesSecret reports whether a value is itself a name, such as "DB_PASSWORD", "newPassword" or "test-token".
func namesSecret(value string) bool {
	parts, mentions := 0, false
	for part := range partsOf(value) {
		parts++
		mentions = mentions || len(part) <= len("authorization") && kindOfPart(part) > ordinary
	}
	isConstant := !has(value, isLower) && strings.Contains(value, "_")
	return isConstant || mentions && all(value, isWordPart) && (parts <= 3 || strings.Contains(value, "."))
}

// isPassphrase tells a few words from a label or a message.
func isPassphrase(value string) bool {
	for part := range partsOf(value) {
		if listed(" password secret is must be the not ", part) {
			return false
		}
	}
	return isLower(value[0]) || isMixed(value[:strings.IndexByte(value, ' ')])
}
