package secret

import (
	"slices"
	"strings"
	"unicode"
)

// typeWords follow a name such as "password" in code and in prose, and are no value.
var typeWords = []string{"string", "bool", "boolean", "bytes", "number", "integer", "text", "true", "false", "null", "none", "undefined",
	"required", "optional", "write", "read", "await", "inherit"}

func last(groups []string) string { return groups[len(groups)-1] }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// looksRandom tells a generated value from a phrase-with-hyphens.
func looksRandom(groups []string) bool {
	value := last(groups)
	return hasDigit(value) || value != strings.ToLower(value) || !strings.ContainsAny(value[len(value)/2:], "-_")
}

// isLiteral rules out a reference to a secret that is kept elsewhere.
func isLiteral(groups []string) bool {
	value := last(groups)
	name, isVariable := strings.CutPrefix(value, "$")
	return (!isVariable || name != strings.ToUpper(name) && hasDigit(name)) && strings.Trim(value, "*.x") != "" &&
		!slices.ContainsFunc([]string{"${", "$(", "{", "<", "%s"}, func(opening string) bool { return strings.HasPrefix(value, opening) })
}

// isArgument tells a flag's value from the next word of a sentence about the flag.
func isArgument(groups []string) bool {
	const longestWord = 9
	return isLiteral(groups) && (hasDigit(last(groups)) || len(last(groups)) > longestWord)
}

// isBareValue tells an unquoted setting from a line of code that passes a secret along.
func isBareValue(groups []string) bool {
	name, sign, value := groups[0], groups[1], strings.TrimRight(groups[2], ",;).")
	switch {
	case !isLiteral(groups) || slices.Contains(typeWords, strings.ToLower(value)):
		return false
	case sign == "=" && (name == strings.ToUpper(name) || strings.ContainsAny(name, "?&") || strings.HasPrefix(name, "--")):
		return true
	case strings.ContainsAny(value, "([{<"):
		return false
	}
	isPassword := strings.Contains(strings.ToLower(name), "pass") || strings.Contains(strings.ToLower(name), "secret")
	isIdentifier := value != groups[2] || strings.ContainsAny(value, "._") || strings.Contains(strings.ToLower(value), "pass")
	return hasDigit(value) && (isPassword || strings.ContainsFunc(value, unicode.IsLetter)) || isPassword && !isIdentifier
}

// Setting splits a line such as `export NAME="value"` before its value. Whatever a tool printed in front of the name stays with it.
func Setting(line string) (name, value string, ok bool) {
	name, value, _ = strings.Cut(line, "=")
	trimmed := strings.TrimRight(name, " ")
	if trimmed == "" || strings.Trim(value, "= \r") == "" {
		return "", "", false
	}
	end := rune(trimmed[len(trimmed)-1])
	return name + "=", strings.TrimSpace(value), end == '_' || unicode.IsLetter(end) || unicode.IsDigit(end)
}

// Telling returns a setting's value if it is so unlike a word that it can be masked wherever else it turns up, and otherwise "".
func Telling(value string) string {
	const shortest = 8
	value, _, _ = strings.Cut(value, " #")
	value = strings.Trim(value, `"' `)
	if len(value) < shortest || !hasDigit(value) || !strings.ContainsFunc(value, unicode.IsLetter) || strings.Contains(value, "localhost") {
		return ""
	}
	return value
}
