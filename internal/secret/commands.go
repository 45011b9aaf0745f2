package secret

import (
	"slices"
	"strings"
)

// command is how the program that was last named takes a password, where its flag does not say so.
type command struct {
	flag string
	// attached means that the password must touch the flag.
	attached bool
	// separator parts a user's name from the password.
	separator string
}

var curl = command{flag: "-u", separator: ":"}

func commandOf(word, before string) (command, bool) {
	follows := func(program string) bool { return strings.HasSuffix(before, program) }
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mariadb", "mariadb-dump", "7z", "7za":
		return command{flag: "-p", attached: true}, true
	case "login":
		programs := []string{"docker ", "podman ", "az ", "oc ", "cf ", "registry ", "skopeo "}
		return command{flag: "-p"}, slices.ContainsFunc(programs, follows)
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "cypher-shell":
		return command{flag: "-p"}, true
	case "sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool":
		return command{flag: "-P"}, true
	case "redis-cli", "valkey-cli":
		return command{flag: "-a"}, true
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapwhoami", "add-generic-password":
		return command{flag: "-w"}, true
	case "ssh-keygen":
		return command{flag: "-N"}, true
	case "openssl":
		return command{flag: "-k"}, true
	case "secret":
		return command{flag: "--body"}, follows("gh ")
	case "curl", "lftp":
		return curl, true
	case "smbclient":
		return command{flag: "-U", separator: "%"}, true
	}
	return command{}, false
}

// hideArgument masks a password that is given to a program by a short flag, or through a pipe.
func (s *scanner) hideArgument(from, to int) bool {
	word := s.text[from:to]
	if next, ok := commandOf(word, s.behind(from)); ok {
		s.command = next
	}
	isOwn := s.command.flag != "" && strings.HasPrefix(word, s.command.flag)
	at, separator := to, s.command.separator
	switch {
	case word == "echo" || word == "printf":
		return s.hidePiped(to)
	case listed(" --user --proxy-user --auth ", flagOf(word)):
		separator = ":"
	case word == "-b" && s.command == curl:
		s.inCookies = true
		return false
	case isOwn:
		at = from + len(s.command.flag)
	default:
		return false
	}
	if hasAnyPrefix(s.ahead(at), " ", "=") {
		if at++; isOwn && s.command.attached {
			return false
		}
	}
	v := s.valueAt(at, false)
	user, text, parted := strings.Cut(s.text[v.from:v.to], separator)
	isUserAndGroup := separator != "" && (text == user || all(text, isDigit) && all(user, isDigit))
	if !parted || text == "" || text[0] == '-' || isUserAndGroup || isPlaceholder(text) {
		return false
	}
	s.command = command{} // in `sshpass -p … ssh -p 22` the second flag is another program's
	s.hide(v.to-len(text), v.to)
	return true
}

func flagOf(word string) string {
	if !strings.HasPrefix(word, "--") {
		return ""
	}
	return word
}

// hidePiped masks what is printed to a program that reads a password.
func (s *scanner) hidePiped(at int) bool {
	rest := strings.TrimLeft(s.ahead(at), " ")
	for _, option := range []string{"-n ", "%s ", "'%s' ", `"%s" `} {
		rest = strings.TrimPrefix(rest, option)
	}
	v := s.valueAt(at+len(s.ahead(at))-len(rest), false)
	reader, piped := strings.CutPrefix(strings.TrimLeft(s.ahead(v.to), `"' `), "|")
	if text := s.text[v.from:v.to]; !piped || text == "" || isPlaceholder(text) {
		return false
	}
	for _, sign := range []string{"--password-stdin", "--with-token", "sudo -S", "chpasswd", "secret set", "secret put", "secret create"} {
		if strings.Contains(reader[:indexOrEnd(reader, ";&|")], sign) {
			s.hide(v.from, v.to)
			return true
		}
	}
	return false
}
