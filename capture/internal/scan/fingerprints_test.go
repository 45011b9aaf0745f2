package scan

import (
	"testing"

	"github.com/orunmila-dev/orunmila/internal/secret"
)

func TestAFingerprintTellsNoMoreOfASecretThanItsMask(t *testing.T) {
	line := func(password string) string { return `DB_PASSWORD = "` + password + "\"\n" }
	if fingerprint(line("tulip-42")) != fingerprint(line(secret.MaskOf("tulip-42"))) {
		t.Error("the fingerprint is not that of the masked line")
	}
	if fingerprint(line("tulip-42")) == fingerprint(line("tulip-43")) {
		t.Error("a changed secret is no change")
	}
}
