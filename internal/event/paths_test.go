package event

import "testing"

func TestOtherSpellingsOfTheRoot(t *testing.T) {
	for _, c := range [][3]string{
		{"~/shop/tax.py", "/home/ann/shop", "tax.py"},
		{"~/notes.md", "/home/ann/shop", "~/notes.md"},
		{"/d/shop/tax.py", `D:\shop`, "tax.py"},
		{"/c/shop/tax.py", `D:\shop`, "/c/shop/tax.py"},
	} {
		if got := Relative(c[0], "", c[1]); got != c[2] {
			t.Errorf("%s under %s: got %s", c[0], c[1], got)
		}
	}
}

func TestNoticesThatShareAnIDGoToTheirOwnTasks(t *testing.T) {
	events := Fold([]Event{
		{Kind: Command, CallID: "a", Status: Background, Target: "one"}, {Kind: Command, CallID: "b", Status: Background, Target: "two"},
		{CallID: "masked", Target: "one", Status: OK}, {CallID: "masked", Target: "two", Status: Failed},
	})
	if events[0].Status != OK || events[1].Status != Failed {
		t.Errorf("got %+v", events)
	}
}
