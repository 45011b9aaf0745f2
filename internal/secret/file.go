package secret

import (
	"path"
	"slices"
	"strings"
)

var (
	secretExtensions = []string{".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".tfvars", ".tfstate",
		".kubeconfig", ".secret", ".secrets", ".token", ".htpasswd"}
	secretNames = []string{".envrc", ".flaskenv", ".dev.vars", ".netrc", "_netrc", ".pgpass", "pgpass.conf", ".my.cnf", ".pypirc",
		".s3cfg", ".boto", ".git-credentials", ".dockercfg", ".vault-token", ".vault_pass", ".vault-pass", "htpasswd",
		"kubeconfig", "credentials", ".credentials"}
	secretEndings = []string{"/.kube/config", "/.docker/config.json", "/gh/hosts.yml", "/.codex/auth.json", "/etc/shadow",
		".tfvars.json", ".tfstate.backup"}
	// These are secret as data, and not as source code.
	secretStems = []string{"secret", "secrets", "credentials", "client_secret", "service-account", "service_account",
		"accesskeys"}
	dataExtensions = []string{".json", ".yaml", ".yml", ".toml", ".ini", ".properties", ".csv", ".txt"}
	// These mark a copy that is meant to be shared, or a program or page about such a file.
	publicParts = []string{"example", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema", "sealed", "pub", "public",
		"md", "js", "mjs", "cjs", "ts", "py", "go", "rb", "rs", "php"}
)

// File reports whether a path says that its file is there to hold secrets.
func File(name string) bool {
	if len(name) < len("_netrc") && !strings.Contains(name, ".") { // spares most words of a command
		return false
	}
	name = "/" + strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	base := name[strings.LastIndexByte(name, '/')+1:]
	for part := range strings.FieldsFuncSeq(base, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		if slices.Contains(publicParts, part) {
			return false
		}
	}
	extension := path.Ext(base)
	stem := strings.TrimSuffix(base, extension)
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(base, prefix) }
	switch {
	case base == "process.env" || base == "import.meta.env" || base == "os.env":
		return false
	case slices.Contains(dataExtensions, extension) && slices.ContainsFunc(secretStems, func(s string) bool { return namedAfter(stem, s) }):
		return base != "service-account.yaml" && base != "service-account.yml" // Kubernetes' kind holds no key
	}
	return slices.Contains(secretExtensions, extension) || slices.Contains(secretNames, base) ||
		slices.ContainsFunc([]string{".env.", ".env-", ".env_", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}, hasPrefix) ||
		slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// namedAfter accepts "secrets", ".secrets", "secrets.prod" and "gcp-credentials", but not "secrets-scan".
func namedAfter(stem, word string) bool {
	return strings.HasSuffix(stem, word) || strings.HasPrefix(stem, word+".")
}
