package secret

import (
	"strings"
	"testing"
)

func TestFileKnowsSecretFilesByName(t *testing.T) {
	for name := range strings.FieldsSeq(`.env api/.env.local prod.env .ENV tls/server.key ~/.ssh/id_rsa id_ed25519_work
		.aws/credentials prod.tfvars terraform.tfstate C:\Users\ada\.kube\config .docker/config.json config/secrets.yml
		gcp-credentials.json .streamlit/secrets.toml .pypirc`) {
		if !File(name) {
			t.Errorf("%s is not taken for secret", name)
		}
	}
	for name := range strings.FieldsSeq(`.env.example .env.local.sample example.env id_rsa.pub public.pem process.env
		environment.py secrets.py docs/secrets.md credentials.go .github/workflows/secrets-scan.yml terraform.tfvars.example
		config.json .env.d.ts service-account.yaml`) {
		if File(name) {
			t.Errorf("%s is taken for secret", name)
		}
	}
}
