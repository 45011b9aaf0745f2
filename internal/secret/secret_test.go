package secret

import (
	"strings"
	"testing"
)

// random is put together here so that no scanner takes this file for a leak.
var random = strings.Repeat("aB3x", 10)

// In each, ¤ stands for the secret.
var leaks = []struct{ text, secret string }{
	{"git push with ¤ failed", "ghp_" + random},
	{"a cut one: ¤…", "github_pat_" + random[:14]},
	{"key ¤.", "sk-ant-api03-" + random},
	{"stripe(¤)", "sk_live_" + random},
	{"¤", "xoxb-" + random},
	{"id=¤", "AKIA" + strings.Repeat("Q7", 8)},
	{"¤", "AIza" + random},
	{"¤", "npm_" + random},
	{"cookie: ¤", "eyJ" + random + ".eyJ" + random + "." + random},
	{"https://hooks.slack.com/services/¤", "T01/B02/" + random},
	{"postgres://shop:¤@db.example/shop", "p@ss"},
	{"redis://:¤@cache.example", "tulip"},
	{"https://x.example/a?X-Amz-Signature=¤&b=1", random},
	{"https://x.example/a?access_token=¤&b=1", "tulip"},
	{`curl -H "Authorization: Basic ¤" x`, "dXNlcjpw=="},
	{"curl -u admin:¤ x", "tulip"},
	{"mysql -u root -p¤ shop", "tulip"},
	{"login --password ¤ --verbose", "tulip42"},
	{"login --api-key=¤", "tulip"},
	{"export DB_PASSWORD=¤ && run", "tulip"},
	{"AWS_SECRET_ACCESS_KEY=¤", "wJ/" + random},
	{"SECRET_KEY_BASE = '¤'", "two words"},
	{`{"apiKey": "¤", "n": 1}`, "tulip"},
	{`{\"client_secret\":\"¤\"}`, "tulip"},
	{`password: str = "¤"`, "tulip"},
	{`token := "¤"`, "tulip"},
	{"  password: ¤\r\n", "correcthorse"},
	{"Server=db;Password=¤", "Tulip42"},
	{"first\nauth_token: ¤\nlast", "9f8e7d6c5b"},
	{"-----BEGIN RSA PRIVATE KEY-----\n¤\n-----END RSA PRIVATE KEY-----", random},
	{"-----BEGIN OPENSSH PRIVATE KEY-----\n¤", random},
	{"¤\n-----END PRIVATE KEY-----", random},
	{`"-----BEGIN PRIVATE KEY-----¤\n-----END PRIVATE KEY-----\n"`, `\n` + random},
}

func TestMaskHidesTheSecretAndNothingElse(t *testing.T) {
	for _, leak := range leaks {
		found := 0
		got := Mask(strings.Replace(leak.text, "¤", leak.secret, 1), func(string) { found++ })
		if want := strings.Replace(leak.text, "¤", Mark, 1); got != want || found != 1 {
			t.Errorf("got %q after %d finds, want %q", got, found, want)
		}
	}
}

func TestMaskLeavesCodeAndProseAlone(t *testing.T) {
	for _, text := range []string{
		"token = lexer.next_token()", "password: string;", "max_tokens: 4096", "connect(password=password, user=user)",
		`API_KEY="${API_KEY}"`, "GITHUB_TOKEN=$TOKEN", "token: ${{ secrets.TOKEN }}", "if token == other:", "id-token: write",
		"the --token flag is new", "https://example.com:8080/a@b", "sk-learn-compatible-estimators", "Two-pass: parse first",
		"--- PASS: TestToken2 (0.00s)", "PWD=/srv/shop", "commit 3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d", "secret_key = settings.secret_key",
	} {
		if got := Mask(text, func(string) {}); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, leak := range leaks {
		f.Add(strings.Replace(leak.text, "¤", leak.secret, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		token := "ghp_" + random
		masked := Mask(text+" "+token, func(string) {})
		if strings.HasSuffix(masked, random) || strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q became %q", text, masked)
		}
	})
}
