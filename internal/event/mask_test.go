package event

import (
	"slices"
	"testing"
	"time"

	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

func TestMaskFollowsSecretFilesThroughCommands(t *testing.T) {
	for _, c := range []struct{ command, output, want string }{
		{"cat api/.env.local", "HOST=db\nexport MODE='x y'", "cat api/.env.local → HOST=[secret]\nexport MODE='[secret]'"},
		{"cd ~ && cat .pgpass | head -1", "db:5432:shop:ada:tulip", "cd ~ && cat .pgpass | head -1 → [secret]"},
		{"grep HOST .env | cut -d= -f2", "db", "grep HOST .env | cut -d= -f2 → [secret]"},
		{"git show HEAD:prod.tfvars", `zone = "west"`, `git show HEAD:prod.tfvars → zone = "[secret]"`},
		{"cat .env; pytest; echo EXIT=$?", "HOST=db\n2 passed\nEXIT=0", "cat .env; pytest; echo EXIT=$? → HOST=[secret]\n2 passed\nEXIT=0"},
		{"source .env && env", "HOST=db", "source .env && env → HOST=[secret]"},
		{"source .env && make test", "RESULT=ok", "source .env && make test → RESULT=ok"},
		{"grep .env .gitignore", ".env", "grep .env .gitignore → .env"},
		{"cat .env", "cat: .env: No such file", "cat .env → cat: .env: No such file"},
		{"cat .env.example", "HOST=db", "cat .env.example → HOST=db"},
		{"echo 'HOST=db' >> .env && CI=1 pytest", "", "echo 'HOST=[secret]' >> .env && CI=1 pytest → "},
		{`printf 'A=b\nC=d\n' | tee .env`, "", `printf 'A=[secret]\nC=[secret]\n' | tee .env → `},
		{"cat > .env <<E\nHOST=db\nPORT=1\nE\nCI=1 pytest", "", "cat > .env <<E\nHOST=[secret]\nPORT=[secret]\nE\nCI=1 pytest → "},
		{"DB_PASSWORD=tulip pytest|tail;mysql -ptulip&&ls", "", "DB_PASSWORD=[secret] pytest|tail;mysql -p[secret]&&ls → "},
	} {
		e := Event{Kind: Command, Text: c.command, Output: c.output}
		e.Mask(new(secret.Masker))
		if got := secret.Hide(e.Text + " → " + e.Output); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
		before, _ := shell.Parse(c.command)
		after, _ := shell.Parse(e.Text)
		if !slices.EqualFunc(before, after, func(a, b shell.Step) bool { return a.Program() == b.Program() && len(a.Args) == len(b.Args) }) {
			t.Errorf("%q no longer has the steps of %q", e.Text, c.command)
		}
		again := e
		if again.Mask(new(secret.Masker)); again.Text != e.Text || again.Output != e.Output {
			t.Errorf("masking %q again gave %q and %q", c.command, again.Text, again.Output)
		}
	}
}

func TestMaskedEventsMergeWithAnUnmaskedTranscript(t *testing.T) {
	transcript := []Event{
		{Kind: Prompt, Text: "Log in with Tulip2024 please", Time: time.Unix(1, 0)},
		{Kind: Command, Text: "PASSWORD=Tulip2024 make test", CallID: Provisional("a"), Time: time.Unix(2, 0)},
		{Kind: Message, Text: "Tulip2024 works.", Time: time.Unix(3, 0)},
	}
	recorded, m := slices.Clone(transcript), new(secret.Masker)
	for i := range recorded {
		recorded[i].Mask(m)
	}
	if got := Merge(recorded, transcript); len(got) != len(transcript) || secret.Hide(got[2].Text) != "[secret] works." {
		t.Errorf("got %+v", got)
	}
}
