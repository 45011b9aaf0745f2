package journal

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// cursor steps through a line as the ledger writes it: JSON with no spaces between its tokens.
// It does not validate, which makes it several times as fast as encoding/json over a large ledger.
type cursor struct {
	// rest is what is left of the line. It is empty once anything unexpected has been met.
	rest string
}

// key moves to the value of an object's next member. At the object's end it moves past that, and returns "".
func (c *cursor) key() string {
	if rest, ended := strings.CutPrefix(strings.TrimPrefix(c.rest, "{"), "}"); ended {
		c.rest = rest
		return ""
	}
	if len(c.rest) > 2 && c.rest[1] == '"' {
		if end := 2 + strings.IndexByte(c.rest[2:], '"'); end > 2 && end+1 < len(c.rest) && c.rest[end+1] == ':' {
			key := c.rest[2:end]
			c.rest = c.rest[end+2:]
			return key
		}
	}
	c.rest = ""
	return ""
}

// value returns the next value as it is written, or "" if the line ends within it.
func (c *cursor) value() (raw string) {
	for i, depth := 0, 0; i < len(c.rest); i++ {
		switch c.rest[i] {
		case '"':
			i = closingQuote(c.rest, i)
		case '{', '[':
			depth++
		case '}', ']', ',':
			if depth == 0 {
				raw, c.rest = c.rest[:i], c.rest[i:]
				return raw
			} else if c.rest[i] != ',' {
				depth--
			}
		}
	}
	c.rest = ""
	return ""
}

// closingQuote returns where the string that opens at i ends, or else the end of the text.
func closingQuote(text string, i int) int {
	for {
		next := strings.IndexByte(text[i+1:], '"')
		if next < 0 {
			return len(text)
		}
		i += 1 + next
		if backslashes := i - len(strings.TrimRight(text[:i], `\`)); backslashes%2 == 0 {
			return i
		}
	}
}

func (c *cursor) text() string {
	raw := c.value()
	if len(raw) >= 2 && strings.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(raw), &text)
	return text
}

func (c *cursor) integer() int {
	n, _ := strconv.Atoi(c.value())
	return n
}

func (c *cursor) time() time.Time {
	at, _ := time.Parse(time.RFC3339, c.text())
	return at
}
