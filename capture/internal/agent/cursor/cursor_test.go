package cursor

import "testing"

func TestAProjectFoldersName(t *testing.T) {
	for _, c := range []struct {
		name, root string
		want       bool
	}{
		{"c-Users-dev-shop", `C:\Users\dev\shop`, true},
		{"home-dev-work-my-shop", "/home/dev/.work/my_shop", true},
		{"home-dev-my_shop", "/home/dev/my_shop", true},
		{"home-dev-shopcom", "/home/dev/shop.com", true},
		{"home-dev-shop-2", "/home/dev/shop2", false},
	} {
		if standsFor(c.name, c.root) != c.want {
			t.Errorf("%s for %s: want %v", c.name, c.root, c.want)
		}
	}
}
