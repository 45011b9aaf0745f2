package antigravity

import "testing"

func TestWhereAConversationBegan(t *testing.T) {
	const own = "/u/.gemini/antigravity/"
	for want, files := range map[string][]string{
		"/shop/a.py":              {own + "brain/c/plan.md", own + "brain/c/try.py", "/shop/a.py"},
		own + "scratch/shop/a.py": {own + "brain/c/plan.md", own + "scratch/shop/a.py", own + "brain/c/task.md"},
	} {
		calls := ""
		for _, file := range files {
			calls += `,{"name":"write_to_file","args":{"TargetFile":"` + file + `"}}`
		}
		if got := firstPlace([]byte(`{"type":"PLANNER_RESPONSE","tool_calls":[` + calls[1:] + `]}`)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
