package landing

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/lazy"
)

const (
	// privateDomains end names that only one network resolves.
	privateDomains = "local internal lan corp home intranet private localdomain test example invalid svc consul onion"
	// stageEndings are domains too, but one that is supplied by itself is far more often a stage, as in settings.prod.
	stageEndings = "dev prod test qa local"
	// fileEndings are domains too, and far more often end the name of a file.
	fileEndings = "sh py zip md pl rs so tf ps pm cc java mov"
)

func hasScheme(text string) bool { return strings.Contains(text, "://") }

// IsAddress reports whether text is a URL, an IP address or a name in a domain, or a list that starts with one.
func IsAddress(text string) bool {
	text, _, _ = strings.Cut(strings.TrimSpace(text), ",")
	first, _, _ := strings.Cut(text, " ")
	if _, err := netip.ParseAddr(first); err == nil || hasScheme(first) {
		return true
	}
	start, end := hostIn(first)
	host := strings.ToLower(strings.TrimSuffix(first[start:end], "."))
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return true
	}
	labels := strings.Split(host, ".")
	if len(labels) < 2 || !IsPlain(strings.TrimPrefix(host, "*.")) || !strings.ContainsFunc(labels[len(labels)-2], unicode.IsLetter) {
		return false
	}
	ending := labels[len(labels)-1]
	_, listed := publicsuffix.PublicSuffix("a." + ending)
	return isOneOf(ending, privateDomains) || listed && (end < len(first) || !isOneOf(ending, fileEndings))
}

// NamesMachine reports whether a value of the repo's own says where to connect.
func NamesMachine(text string) bool { return IsAddress(text) || text == "localhost" }

// hostIn finds the host of an address: past its scheme and login, and before its port and path.
func hostIn(address string) (start, end int) {
	if i := strings.Index(address, "://"); i >= 0 {
		start = i + len("://")
	}
	end = len(address)
	if i := strings.IndexAny(address[start:], `/?#\`); i >= 0 {
		end = start + i
	}
	start += strings.LastIndexByte(address[start:end], '@') + 1
	afterBrackets := start + strings.IndexByte(address[start:end], ']') + 1
	if i := strings.IndexByte(address[afterBrackets:end], ':'); i >= 0 {
		end = afterBrackets + i
	}
	return start, end
}

func isAddress(meaning catalogue.Meaning) bool {
	return meaning == catalogue.Address || meaning == catalogue.Repository
}

// address judges a stretch of an address, at a place with some meaning.
func (from Supplier) address(meaning catalogue.Meaning, s Stretch) []Effect {
	supplied, isCalled := s.supplied(), isAddress(meaning) || meaning == catalogue.Path || meaning == catalogue.Package
	// The host is sought with a plain word in place of the stretch too, since the stretch may end the repo's own host early.
	start, end := hostIn(s.Text)
	ownStart, ownEnd := hostIn(s.before() + strings.Repeat("x", len(supplied)) + s.after())
	host, inHost := s.Text[start:end], s.Start < end && s.End > start || s.Start == s.End && start <= s.Start && s.Start <= end
	switch {
	case s.Start >= end && s.Start > 0 && s.Start <= ownEnd && ownStart == start && !inHost:
		// It starts where the host ends, with a port or a path.
	case start != ownStart && !inHost, s.End <= start && !hasScheme(s.before()) && hasScheme(s.Text):
		return []Effect{NamesAddress}
	case s.End < start && !from.Secret && namesAccount(meaning, s, start):
		return []Effect{SetsPrivilege}
	case s.End < start:
		// It is in the login.
		return when(from.Secret && isOneLine(supplied) && !strings.ContainsAny(supplied, " \"'"), OneValue)
	case inHost && from.IsHost(host) && isHostAndPort(s, start, end):
		return []Effect{NamesHosts}
	case inHost && !isCalled && IsPlain(supplied) && s.Start >= start && isOwnDomain(s.Text[min(s.End, end):end]):
		return nil
	case inHost:
		return []Effect{NamesAddress}
	case s.Text[end] == ':' && isNumber(supplied) && strings.Trim(s.before()[end:], "0123456789:-") == "":
		// It is in a port, or in the ports that a container publishes.
		return nil
	case meaning == catalogue.Repository && !from.isVersion(supplied) && !strings.Contains(supplied, "..") && !strings.ContainsAny(s.before()[end:], "@#"):
		return []Effect{NamesOwner}
	case host == "" && isOneOf(s.Text[:start], "file:// unix://"):
		// These hold a path of the machine itself. After another scheme, a client may skip the third slash.
		return path(s.cut(end, len(s.Text)))
	}
	rest, depth := s.cut(end, len(s.Text)), 0
	if port, _, _ := strings.Cut(rest.Text, "/"); strings.HasPrefix(port, ":") && !hasScheme(s.Text) && !isNumber(port[1:]) {
		// The path starts as in git@host:owner/repo.
		depth = 1
	} else if isOneOf(s.Text[:start], "s3:// s3a:// gs://") {
		// A bucket has one owner.
		depth = 2
	}
	return from.addressPath(rest, depth)
}

// namesAccount is true of a stretch in the first part of a login, which ends at end.
// Alone, that is a token to a web server, and with no scheme it may be a mailbox.
func namesAccount(meaning catalogue.Meaning, s Stretch, end int) bool {
	scheme, lead, isURL := strings.Cut(s.before(), "://")
	if !isURL {
		lead = s.before()
	}
	hasPassword := strings.Contains(s.Text[s.End:end], ":")
	return !strings.Contains(lead, ":") && (hasPassword || isURL && !strings.Contains(scheme, "http") || !isURL && meaning == catalogue.Repository)
}

// isHostAndPort is true of a stretch that holds no more of an address than its host and a port.
func isHostAndPort(s Stretch, start, end int) bool {
	return s.Start >= start && (s.End <= end || s.Text[end] == ':' && isNumber(s.Text[end+1:s.End]))
}

// isOwnDomain reports whether the end of a host name has a whole domain in it, which the repo therefore names.
func isOwnDomain(rest string) bool {
	_, domain, _ := strings.Cut(rest, ".")
	_, err := publicsuffix.EffectiveTLDPlusOne(domain)
	return err == nil
}

// addressPath judges a stretch of what follows the host. depth counts the names that the host itself stands for.
func (from Supplier) addressPath(s Stretch, depth int) []Effect {
	supplied, names := s.supplied(), s.within("/?#")
	if strings.ContainsAny(s.before(), "?#") {
		return from.query(s)
	}
	depth += strings.Count(s.before(), "/")
	rest := strings.Split(strings.TrimPrefix(s.Text[s.Start-names.Start+len(names.Text):], "/"), "/")
	if strings.HasPrefix(rest[0], "?") && !strings.HasPrefix(s.after()[len(names.after()):], "/") {
		// A query is no further name.
		rest[0] = ""
	}
	isRepo := strings.HasSuffix(names.Text, ".git") || depth == 2 && isOneOf(rest[0], "releases archive raw blob tarball zipball get -")
	switch {
	case slices.ContainsFunc(strings.Split(strings.ToLower(names.Text), "/"), func(name string) bool { return strings.ReplaceAll(name, "%2e", ".") == ".." }):
		return []Effect{ClimbsAddress}
	case isPullRequest(supplied), holdsProposedCode(s.cut(0, s.Start-names.Start+len(names.Text)).Text, rest[0]):
		return []Effect{NamesPullRequest}
	case isRepo, depth <= 1 && (rest[0] != "" || strings.Contains(strings.Trim(supplied, "/"), "/")) && !from.isVersion(supplied):
		return []Effect{NamesOwner}
	case strings.ContainsAny(supplied, "?;"):
		return []Effect{AddsSetting}
	case supplied == "" && names.Text == "":
		return []Effect{MeansFolder}
	}
	return when(isPlainPath(supplied) && (from.NamedAsVersion || from.isVersion(supplied)), PicksVersion)
}

// query judges a stretch of a query or a fragment as the value of its key.
func (from Supplier) query(s Stretch) []Effect {
	pair := s.within("?#&;")
	key, _, _ := strings.Cut(pair.before(), "=")
	effects, isCode := from.under(key, pair.value())
	return append(effects, when(!isCode && !strings.ContainsAny(s.supplied(), "&#=;/ \"'\\") && isOneLine(s.supplied()), OneValue)...)
}

// forwarding finds the port in a tunnel such as 8080:db:5432, which may start with an address to listen on.
var forwarding = lazy.Regexp(`^(?:[^:/]+:)?(\d{1,5}):[^:/]+:\d+$`)

func (from Supplier) inForwarding(s Stretch) []Effect {
	at := forwarding().FindStringSubmatchIndex(s.Text)
	switch start, end := at[2], at[3]; {
	case s.Start >= start && s.End <= end:
		return nil
	case s.Start > end:
		s = s.cut(end+1, len(s.Text))
	case s.End > end:
		return []Effect{NamesAddress}
	}
	return from.address(catalogue.Address, s)
}

// hasPort is true of a stretch that supplies the name in a word such as "db:5432". The name of an image, as in "redis:70", is guarded as well.
func hasPort(word Stretch) bool {
	end := strings.LastIndexByte(word.Text, ':')
	name, port := word.Text[:max(end, 0)], word.Text[end+1:]
	isName := word.End == end || word.End == len(word.Text) && IsPlain(name) && !dayAndHour().MatchString(name)
	return word.Start == 0 && isName && len(port) > 1 && isNumber(port) && !strings.Contains(port, ".") && strings.ContainsFunc(name, unicode.IsLetter)
}

var dayAndHour = lazy.Regexp(`^[\d-]+T\d\d$`)
