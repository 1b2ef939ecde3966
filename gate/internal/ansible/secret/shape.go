package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// shape is a form of text that is a secret under any name.
type shape struct {
	detail string
	// One of the hints is in any text that matches, so most text never meets the pattern.
	hints []string
	// The pattern's first group, if it has one, is the secret.
	pattern func() *regexp.Regexp
	// needs is the strength of name that the context amounts to. With ordinary, any match counts.
	needs strength
}

// No pattern may look far past a shorter match, or finding every match would take quadratic time.
var shapes = [...]shape{
	{"holds a private key", []string{"PRIVATE KEY"},
		lazy.Regexp(`(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n)*([\w+/].*?)(?:-----END|$)`), ordinary},
	{"holds a private key", []string{"PuTTY-User-Key-File"}, lazy.Regexp(`(?s)PuTTY-User-Key-File-\d:.*`), ordinary},
	{"holds a private key in base64", []string{"LS0tLS1CRUdJTi"},
		lazy.Regexp(`LS0tLS1CRUdJTi(?:BQUklWQVRF|BSU0EgUFJJVkFU|BFQyBQUklWQVRF|BPUEVOU1NIIFBSSVZB)[\w+/=\n]+`), ordinary},
	{"holds an age key", []string{"AGE-SECRET-KEY-"}, lazy.Regexp(`AGE-SECRET-KEY-(?:PQ-)?1[0-9A-Z]{20,}`), ordinary},
	{"holds a GitHub token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"},
		lazy.Regexp(`\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,})`), ordinary},
	{"holds a GitLab token", []string{"glpat-", "glrt-", "gldt-", "glptt-"}, lazy.Regexp(`\bgl(?:pat|rt|dt|ptt)-[\w.-]{20,}`), ordinary},
	{"holds a Slack token", []string{"xox", "xapp-"}, lazy.Regexp(`\b(?:xox[abeprs]|xapp)-\d[\w-]{10,}`), ordinary},
	{"holds an AWS access key", []string{"AKIA", "ASIA"}, lazy.Regexp(`\bA[KS]IA[A-Z0-9]{16}\b`), ordinary},
	{"holds a Google API key", []string{"AIza", "ya29.", "GOCSPX-"}, lazy.Regexp(`\b(?:AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{20,})`), ordinary},
	{"holds a Stripe key", []string{"k_live_", "k_test_", "whsec_"}, lazy.Regexp(`\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}`), ordinary},
	{"holds an API token", []string{"sk-", "hvs.", "hvb.", "npm_", "hf_", "pypi-", "_v1_", "dckr_pat_", "tskey-", "glsa_", "shpat_", "SG."},
		lazy.Regexp(`\b(?:sk-|hv[sb]\.|npm_|hf_|pypi-|do[opr]_v1_|dckr_pat_|tskey-|glsa_|shpat_|SG\.)([\w.-]{24,})`), weak},
	{"holds a JSON web token", []string{"eyJ"}, lazy.Regexp(`\beyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*`), ordinary},
	{"holds a webhook's secret address", []string{"hooks.slack.com/", "/api/webhooks/"},
		lazy.Regexp(`(?:hooks\.slack\.com/services/\w+/\w+|discord(?:app)?\.com/api/webhooks/\d+)/([\w-]{16,})`), ordinary},
	{"holds a password hash", []string{"$"},
		lazy.Regexp(`(?:\$(?:1|2[abxy]?|5|6|7|g?y|apr1|argon2(?:id|i|d)|scrypt|pbkdf2[\w-]*)|\bpbkdf2_sha\d+|SCRAM-SHA-256)` +
			`\$[\w./+=,:$-]*[\w./+]{20}[\w./+=:$]*`), ordinary},
	{"holds a password hash", []string{"SHA", "grub.pbkdf2."},
		lazy.Regexp(`\{S?SHA\d*\}[\w+/=]{24,}|grub\.pbkdf2\.sha512\.\d+\.[0-9A-Fa-f.]{32,}`), ordinary},
	{"holds a URL with a password", []string{urlHint},
		lazy.Regexp(`\w://(?:[^\s:/?#"'{\[]|\{\{[^{}]*\}\})*:((?:[^\s/?#"{]|\{\{[^{}]*\}\}|\{)+)@[\w\[{\x00/]`), plain},
	// People leave these marks unescaped. Digits before one are a port, with a path after it.
	{"holds a URL with a password", []string{urlHint},
		lazy.Regexp(`\w://[\w.%+-]*:(\d*[^\s\d/?#"'{$@\x00][^\s"@/?#]*[/?#][^\s"@]*)@[\w\[]`), plain},
	{"holds a URL with a token", []string{urlHint}, lazy.Regexp(`\w://([\w-]{20,})(?::[\w-]*)?@`), weak},
	{"holds a URL with a signature", []string{"sig=", "ignature="}, lazy.Regexp(`[?&](?:sig|(?:X-Amz-|X-Goog-)?[Ss]ignature)=([\w%+/=-]{20,})`), ordinary},
	{"holds a connection string with a password", []string{"@tcp(", "@unix(", "jdbc:oracle:"},
		lazy.Regexp(`(?:jdbc:oracle:\w+:\w+/|\w:)([^\s@:/]+)@(?:tcp\(|unix\(|//|[\w.-]+:\d)`), plain},
	{"holds an Authorization header", []string{"uthorization", "UTHORIZATION"},
		lazy.Regexp(`(?i)authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token|apikey) +([\w.~+/=-]+)`), plain},
	{"holds an Authorization header", []string{"Bearer ", "Basic "}, lazy.Regexp(`^(?:Bearer|Basic) ([\w.~+/=-]{12,})$`), weak},
	{"holds a command with a password", []string{"sshpass", "mysql", "mariadb"},
		lazy.Regexp(`\b(?:sshpass +-p *|(?:mysql|mysqldump|mysqladmin|mariadb) (?:[^\n|;&]{0,120}? )?-p)` + wordOfCommand), plain},
	{"holds a command with a password", []string{"curl "},
		lazy.Regexp(`\bcurl (?:[^\n|;&]{0,120}? )?(?:-u|--user)[ =]?["']?[\w.@-]+:((?:\{\{[^{}]*\}\}|[^\s"'])+)`), plain},
}

const (
	urlHint       = "://"
	wordOfCommand = `["']?((?:\{\{[^{}]*\}\}|[^\s"'])+)`
)

// stretch is where a secret lies in a text.
type stretch struct {
	start, end int
	detail     string
}

// Redact returns source text with each stretch that looks like a secret hidden.
func Redact(text string) string {
	if unsearchable(text) {
		return value.Hidden
	}
	found := stretches(text, true)
	slices.SortFunc(found, func(a, b stretch) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i, s := range found {
		if i == 0 || s.start > done {
			out.WriteString(text[done:s.start] + value.Hidden)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}

// RedactEach is Redact for each of texts.
func RedactEach(texts []string) []string {
	shown := make([]string, len(texts))
	for i, text := range texts {
		shown[i] = Redact(text)
	}
	return shown
}

// LiesAt reports whether a line shows that the text from start to end is a secret, as password = TEXT does.
func LiesAt(line string, start, end int) bool {
	return !unsearchable(line) && slices.ContainsFunc(stretches(line, false), func(s stretch) bool { return s.start == start && s.end == end })
}

func shapeOf(text string) string {
	if found := stretches(text, false); len(found) > 0 {
		return found[0].detail
	}
	return ""
}

// stretches finds the secrets in text. Being eager suits hiding, where a mistake stops no deploy.
func stretches(text string, eager bool) []stretch {
	return append(matchShapes(text), assignments(text, eager)...)
}

// hint is one of the hints of the shape at that index.
type hint struct {
	text  string
	shape int
}

var hintsByFirstByte = sync.OnceValue(func() (table *[256][]hint) {
	table = new([256][]hint)
	for i, s := range shapes {
		for _, text := range s.hints {
			table[text[0]] = append(table[text[0]], hint{text, i})
		}
	}
	return table
})

// hintedShapes returns those that text has a hint of, in their order.
func hintedShapes(text string) (hinted []shape) {
	var seen [len(shapes)]bool
	table := hintsByFirstByte()
	for at := range len(text) {
		for _, h := range table[text[at]] {
			seen[h.shape] = seen[h.shape] || strings.HasPrefix(text[at:], h.text)
		}
	}
	for i := range shapes {
		if seen[i] {
			hinted = append(hinted, shapes[i])
		}
	}
	return hinted
}

func matchShapes(text string) []stretch {
	var found []stretch
	for _, s := range hintedShapes(text) {
		if slices.Contains(s.hints, urlHint) && !strings.Contains(text, "@") {
			// A URL's login ends in one, and most URLs have none.
			continue
		}
		for _, match := range s.pattern().FindAllStringSubmatchIndex(text, -1) {
			start, end := match[len(match)-2], match[len(match)-1]
			isImageTag := strings.HasPrefix(text[end:], "@sha256:")
			if s.needs == ordinary || !isImageTag && fits(s.needs, written(text[start:end])) {
				found = append(found, stretch{start, end, s.detail})
			}
		}
	}
	return found
}
