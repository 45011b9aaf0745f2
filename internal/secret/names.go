package secret

import "strings"

// kind is what a name says of its value.
type kind int

const (
	ordinary    kind = iota
	possibleKey      // "token", "key": a secret if it looks generated
	credential       // "api_key", "access_token": a secret unless it is a number or stands for one
	password         // a secret unless it stands for one
)

type ending struct {
	text string
	kind kind
	// alone means that it does not count as the end of a longer word, as in "bypass" and "monkey".
	alone bool
}

// endings holds the words that name secrets, by their last letter.
var endings = [26][]ending{
	'c' - 'a': {{"mnemonic", credential, true}},
	'd' - 'a': {{"password", password, false}, {"passwd", password, false}, {"pwd", password, false}, {"identified", password, true},
		{"cred", possibleKey, true}, {"appid", possibleKey, true}, {"sessionid", possibleKey, false}, {"sessid", possibleKey, false}},
	'e' - 'a': {{"passphrase", password, false}, {"passcode", password, false}, {"signature", possibleKey, true},
		{"cookie", possibleKey, true}, {"license", possibleKey, true}},
	'g' - 'a': {{"sig", possibleKey, true}},
	'h' - 'a': {{"auth", possibleKey, false}},
	'k' - 'a': {{"psk", password, true}},
	'l' - 'a': {{"credential", credential, false}},
	'n' - 'a': {{"authtoken", credential, false}, {"token", possibleKey, false}, {"authorization", credential, true}},
	'r' - 'a': {{"bearer", possibleKey, true}, {"pepper", possibleKey, true}},
	's' - 'a': {{"requirepass", password, true}, {"storepass", password, false}, {"keypass", password, false}, {"sshpass", password, true},
		{"dbpass", password, true}, {"pass", password, true}, {"credentials", credential, false}, {"creds", possibleKey, true},
		{"keys", possibleKey, true}, {"tokens", possibleKey, true}, {"secrets", possibleKey, true}},
	't' - 'a': {{"secret", password, false}, {"salt", possibleKey, true}, {"pat", possibleKey, true}, {"jwt", possibleKey, true}},
	'w' - 'a': {{"pw", password, true}, {"rootpw", password, true}, {"bindpw", password, true}},
	'y' - 'a': {{"apikey", credential, false}, {"secretkey", credential, false}, {"accesskey", credential, false},
		{"key", possibleKey, true}},
}

const (
	// These make a key or a token a credential.
	credentialQualifiers = " api access account auth private secret signing encryption master license refresh bearer bot" +
		" client subscription "
	// These make it something else.
	publicQualifiers = " public pub publishable cache primary foreign sort partition idempotency object storage" +
		" row thread page next cancellation continuation "
	// These make it the name of a label or an action.
	actionQualifiers = " confirm show hide forgot reset change invalid wrong existing "
	// These end the name of something that is no secret, whatever comes before them.
	publicEndings = " id ids uid uuid guid name names file path dir url uri type hash sha digest checksum integrity fingerprint" +
		" etag tag nonce cursor version commit" +
		" ref arn h sum md count length label prefix header field cid thumbprint certificate cert pubkey "
)

func kindOfPart(part string) kind {
	if !isLetter(part[len(part)-1]) {
		return ordinary
	}
	for _, e := range endings[part[len(part)-1]|0x20-'a'] {
		extra := len(part) - len(e.text)
		if fits := extra == 0 || extra > 0 && !e.alone; fits && part[extra]|0x20 == e.text[0] && strings.EqualFold(part[extra:], e.text) {
			return e.kind
		}
	}
	return ordinary
}

func kindOf(name string) kind {
	const longestName = 100
	if len(name) > longestName {
		return ordinary
	}
	var previous, last string
	found, mentioned := ordinary, false
	for part := range partsOf(name) {
		if !isDigit(part[0]) {
			previous, last, found = last, part, kindOfPart(part)
			mentioned = mentioned || found > ordinary
		}
	}
	switch {
	case !mentioned || name == "PASS" || isPublicName(name):
		return ordinary
	case found == possibleKey && listed(" key token ", last) && listed(credentialQualifiers, previous):
		return credential
	case found > ordinary && listed(actionQualifiers, previous):
		return possibleKey
	case found > ordinary:
		return found
	case listed(" base value prod production dev staging test old new ", last):
		return max(possibleKey, min(credential, kindOf(name[:strings.LastIndex(name, last)])))
	}
	return possibleKey
}

// isPublicName reports whether a name says that its value is an id, a checksum or a public key.
func isPublicName(name string) bool {
	var previous, last string
	for part := range partsOf(name) {
		if !isDigit(part[0]) {
			previous, last = last, part
		}
	}
	isSecretID := listed(" secret ", previous) && last == "ID" // Vault's name for a password
	return listed(publicEndings, last) && !isSecretID || listed(publicQualifiers, previous) && listed(" key token ", last)
}
