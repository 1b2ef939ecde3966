package policy

// IsBuiltin reports whether a rule is vargate's own.
func IsBuiltin(rule string) bool { return findBuiltin(rule) != nil }

// TrustLines are the lines of .vargate.yml that list a file as trusted. They are empty if it is listed already, or is outside the repo.
func (c *Config) TrustLines(file string) string {
	return (&advisor{config: c}).lines(&Finding{File: file, remedy: remedy{Kind: "trust"}})
}
