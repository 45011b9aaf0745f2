package secret

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var alphabets = map[byte]string{
	'b': "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", 'h': "0123456789abcdef", 'U': "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
}

func filled(example string, random *rand.Rand) string {
	return regexp.MustCompile(`\{[bhU]\d+\}`).ReplaceAllStringFunc(strings.ReplaceAll(example, "⏎", "\n"), func(slot string) string {
		size, _ := strconv.Atoi(slot[2 : len(slot)-1])
		text, alphabet := make([]byte, size), alphabets[slot[1]]
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	})
}

func examples(t testing.TB) (lines []string) {
	for _, name := range []string{"secrets", "harmless"} {
		data, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, strings.Split(strings.ReplaceAll(string(data), "\r", ""), "\n")...)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" || line[0] == '#' })
}

var unmarked = strings.NewReplacer("«", "", "»", "")

// A random string may happen to read like words, so a few draws may miss.
func TestExamples(t *testing.T) {
	const draws, mostMisses = 200, 4
	secrets, random := regexp.MustCompile("«[^»]*»"), rand.New(rand.NewPCG(1, 2))
	for _, example := range examples(t) {
		var misses []string
		for range draws {
			text := filled(example, random)
			if got := Hide(unmarked.Replace(text)); got != secrets.ReplaceAllLiteralString(text, Mask) {
				misses = append(misses, got)
			}
		}
		if len(misses) > mostMisses {
			t.Errorf("%s: %d of %d wrong, such as %q", example, len(misses), draws, misses[0])
		}
	}
}

func TestAChangedSecretIsStillAChange(t *testing.T) {
	var m Masker
	first, second := m.Text("PASSWORD=tulip"), m.Text("PASSWORD=daisy")
	if first == second || first != m.Text("PASSWORD=tulip") || Hide(first) != "PASSWORD="+Mask {
		t.Errorf("got %q and %q", first, second)
	}
	if cut := Hide(first[:len(first)-3] + "…"); cut != "PASSWORD="+Mask+"…" {
		t.Errorf("a mask that was cut shows as %q", cut)
	}
}

func TestAMarkTeachesItsSecret(t *testing.T) {
	stored := new(Masker).Contents("SALT=k7f2m9q4z1\nPYTHON=python3.12\nREGION=us-east-1\n")
	var m Masker
	m.Text(stored)
	if got := Hide(m.Text("python3.12 a.py us-east-1 /k7f2m9q4z1/")); got != "python3.12 a.py us-east-1 /[secret]/" {
		t.Error(got)
	}
}

func TestAColourHidesNoSecret(t *testing.T) {
	if got := Hide("\x1b[31mPASSWORD\x1b[0m=tulip"); got != "PASSWORD="+Mask {
		t.Errorf("got %q", got)
	}
}

func TestSecretFilesKeepOnlyNames(t *testing.T) {
	lines := []string{" # was tulip", "-PORT=80", `+export MODE="a b"`, "+", `+  "user": "ada",`,
		"+db:5432:shop:ada:tulip", "+dHVsaXA=", "+EMPTY="}
	want := []string{" [secret]", "-PORT=[secret]", `+export MODE="[secret]"`, "+", `+  "user": "[secret]",`,
		"+[secret]", "+[secret]", "+EMPTY="}
	if got := Hide(strings.Join(new(Masker).Hunk(".env", lines), "\n")); got != strings.Join(want, "\n") || lines[1] != "-PORT=80" {
		t.Errorf("got %q from %q", got, lines)
	}
}

func TestOutputKnowsWhichFileALineIsFrom(t *testing.T) {
	for output, want := range map[string]string{
		"a.py:1:A=b\n.env:2:A=b\n.env-3-C=d\n.env: not found": "" +
			"a.py:1:A=b\n.env:2:A=[secret]\n.env-3-C=[secret]\n.env: not found",
		"diff --git a/.env b/.env\n@@ -1 +1 @@ A=b\n+C=d\ndiff --git a b\n+C=d": "" +
			"diff --git a/.env b/.env\n@@ -1 +1 @@ A=[secret]\n+C=[secret]\ndiff --git a b\n+C=d",
		"==> .env <==\nA=b\n==> a.ini <==\nA=b":           "==> .env <==\nA=[secret]\n==> a.ini <==\nA=b",
		"+++ b/.env\n+A=b\n2 passed in 0.1s\n- 1 skipped": "+++ b/.env\n+A=[secret]\n2 passed in 0.1s\n- 1 skipped",
	} {
		if got := Hide(new(Masker).Output(output)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMaskingTakesLinearTime(t *testing.T) {
	for _, unit := range []string{"a", "a/", "a!", "a:", "a://", "token=", `password="`, "-----",
		"-----BEGIN PRIVATE KEY-----", "data:\n", "echo ", "aB3+", "[secret:", "a-1"} {
		cost := func(size int) time.Duration {
			text, m, began := strings.Repeat(unit, size/len(unit)), new(Masker), time.Now()
			m.Learn("000000")
			m.Output(text)
			m.Contents(text)
			return time.Since(began)
		}
		// Sixteen times the text would take 256 times as long if the cost were quadratic. A busy machine gets more tries.
		isLinear := func() bool { return cost(64<<10) < 64*cost(4<<10)+10*time.Millisecond }
		for try := 1; !isLinear(); try++ {
			if try == 5 {
				t.Fatalf("masking a run of %q is not linear", unit)
			}
		}
	}
}

func FuzzMask(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, example := range examples(f) {
		f.Add(unmarked.Replace(filled(example, random)))
	}
	token := filled("ghp_{b36}", random)
	f.Fuzz(func(t *testing.T, text string) {
		var m Masker
		for _, mask := range []func(string) string{m.Text, m.Output, m.Contents, m.Settings} {
			if masked := mask(text); strings.Count(masked, "\n") != strings.Count(text, "\n") {
				t.Errorf("%q became %q", text, masked)
			}
		}
		if masked := Hide(text + " " + token); strings.HasSuffix(masked, token[4:]) {
			t.Errorf("%q became %q", text, masked)
		}
	})
}
