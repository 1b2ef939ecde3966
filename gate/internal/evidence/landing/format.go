package landing

import (
	slashpath "path"
	"strings"
)

// Format is the syntax of a file. Policies see these names.
type Format string

// The formats.
const (
	NoFormat Format = ""
	Shell    Format = "shell"
	JSON     Format = "json"
	YAML     Format = "yaml"
	// INI has one key and value on a line. So has Lines, in a dialect that may give quotes, braces and semicolons a meaning.
	INI   Format = "ini"
	Lines Format = "lines"
	HTML  Format = "html"
	// Prose is only read by people.
	Prose Format = "prose"
	// Requirements lists packages, and Keys those who may log in.
	Requirements Format = "requirements"
	Keys         Format = "keys"
	// Crontab is the system's, whose lines name an account.
	Crontab    Format = "crontab"
	Dockerfile Format = "dockerfile"
)

// formatsByName has patterns for a file's name, or for its path where they hold a slash. The first that fits decides.
var formatsByName = []struct {
	format   Format
	patterns string
}{
	{Keys, "authorized_keys* known_hosts ssh_known_hosts .rhosts .k5login .htpasswd pg_hba.conf /etc/passwd /etc/shadow /etc/group"},
	{Requirements, "requirements*.txt constraints*.txt *-requirements.txt"},
	{Crontab, "/etc/crontab /etc/cron.d/*"},
	{Dockerfile, "Dockerfile Dockerfile.* *.Dockerfile Containerfile"},
	{Shell, "*.sh *.bash *.env .env .env.* .envrc env environment profile .*profile bashrc .bashrc /etc/default/* /etc/sysconfig/*"},
	{JSON, "*.json"},
	{YAML, "*.yml *.yaml"},
	{HTML, "*.html *.htm"},
	{INI, "*.ini *.cfg *.cnf *.properties *.repo"},
	{Lines, "*.conf *.cf *.toml *_config *.service *.timer *.socket *.mount /etc/nginx/sites-*/*"},
	{Prose, "*.txt *.md *.log motd issue issue.net README *NOTES CHANGELOG REVISION VERSION RELEASE /dev/null /dev/stderr"},
}

// FormatOf knows a file by its first line, or else by the first of its names that tells.
func FormatOf(content string, names ...string) Format {
	if program, isScript := strings.CutPrefix(content, "#!"); isScript {
		program, _, _ = strings.Cut(program, "\n")
		for word := range strings.FieldsSeq(program) {
			if isOneOf(slashpath.Base(word), "sh bash dash ash ksh") {
				return Shell
			}
		}
		return NoFormat
	}
	for _, name := range names {
		name = strings.TrimSuffix(strings.ReplaceAll(name, `\`, "/"), ".j2")
		for _, known := range formatsByName {
			for pattern := range strings.FieldsSeq(known.patterns) {
				subject := slashpath.Base(name)
				if pattern[0] == '/' {
					subject = name
				}
				if matched, _ := slashpath.Match(pattern, subject); matched {
					return known.format
				}
			}
		}
	}
	if strings.HasPrefix(content, "---\n") || strings.HasPrefix(content, "#cloud-config") {
		return YAML
	}
	return NoFormat
}
