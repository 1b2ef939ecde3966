package policy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/source"
)

// remedy is a rule's word on what config could rightly do about its finding. advisor writes the lines.
type remedy struct {
	// Kind is "vet", "list" or "widen" for the finding's variable, "trust" for its file, "accept" for Option, "vet-field" for the field that Option names, or "except".
	Kind   string `json:"kind"`
	Option string `json:"option"`
}

const (
	// Past these sizes, lines are no help to read or paste.
	maxAdvisedKeys   = 100
	maxAdvisedValues = 20
	maxAdvisedFiles  = 3

	advisedExceptionDays = 90
)

// advisor writes the lines of .vargate.yml that would clear a run's findings.
type advisor struct {
	config *Config
	today  string
	scopes scopes
	// keys has the names that an allow list would have to hold, in order, and overrides what sets each.
	keys      []string
	overrides map[string][]*evidence.Override
	// denied has the keys that need vetting before the run can pass.
	denied       map[string]bool
	optionFields []evidence.OptionField
}

func (c *Config) adviseOn(findings []Finding, input *evidence.Input) {
	if len(findings) == 0 {
		return
	}
	a := newAdvisor(c, input)
	for _, finding := range findings {
		if finding.Severity == deny && finding.remedy.Kind == "vet" {
			a.denied[finding.Variable] = true
		}
	}
	for i := range findings {
		if finding := &findings[i]; finding.Exception == "" && finding.Waiver == "" {
			finding.Config = cmp.Or(finding.Config, a.lines(finding))
			if file := a.changedTrustedFile(finding); file != "" {
				finding.Fix = file + " is under trusted_files, but is not the same as at " + c.trustedRef() + ". " + finding.Fix
			}
		}
	}
}

func newAdvisor(c *Config, input *evidence.Input) *advisor {
	a := &advisor{
		config: c, today: input.Today, optionFields: input.OptionFields, scopes: c.scopesOf(input.Run.Playbooks),
		overrides: map[string][]*evidence.Override{}, denied: map[string]bool{},
	}
	for i := range input.Overrides {
		override := &input.Overrides[i]
		if override.Trusted || override.Stray && !override.Read || override.Outranked && override.Source != "box" {
			continue
		}
		if a.overrides[override.Name] == nil {
			a.keys = append(a.keys, override.Name)
		}
		a.overrides[override.Name] = append(a.overrides[override.Name], override)
	}
	return a
}

func (c *Config) trustedRef() string {
	if c.revision != nil {
		return c.revision.Ref()
	}
	return "HEAD"
}

// changedTrustedFile names the @file behind a finding, if it would be trusted had it not changed.
func (a *advisor) changedTrustedFile(finding *Finding) string {
	if finding.remedy.Kind == "trust" && a.config.listsAsTrusted(finding.File) {
		return finding.File
	}
	for _, override := range a.overrides[finding.Variable] {
		if finding.Rule != "plaintext-secret" && override.File != "" && a.config.listsAsTrusted(override.File) {
			return override.File
		}
	}
	return ""
}

func (a *advisor) lines(finding *Finding) string {
	switch finding.remedy.Kind {
	case "vet", "list", "widen":
		if !a.scopes.present() {
			return a.newList(finding)
		}
		return a.changedEntries(finding.Variable, finding.remedy.Kind == "vet" || a.denied[finding.Variable])
	case "trust":
		if name := a.config.resolve(finding.File); name != "" && !a.config.listsAsTrusted(name) {
			return "trusted_files:\n  - " + YAMLText(a.config.globFor(name)) + "\n"
		}
	case "accept":
		if option := finding.remedy.Option; !strings.Contains(option, value.Hidden) {
			return "options:\n  - " + YAMLText(option) + "\n"
		}
	case "vet-field":
		return a.vettedField(finding.remedy.Option)
	case "except":
		// An exception makes a denial a warning, so it has nothing to offer one that already is.
		if finding.Severity == deny {
			return a.exceptions(finding)
		}
	}
	return ""
}

func (a *advisor) vettedField(name string) string {
	i := slices.IndexFunc(a.optionFields, func(field evidence.OptionField) bool { return field.Name == name })
	if i < 0 || len(a.optionFields[i].Items) == 0 || len(a.optionFields[i].Items) > maxAdvisedValues {
		return ""
	}
	items := value.NewStrings(a.optionFields[i].Items)
	e := a.config.optionFields[name].widened(items, true)
	if e.misfit(items) != "" || strings.Contains(e.yaml(), value.Hidden) {
		return ""
	}
	return "option_fields:\n  " + name + ": " + e.yaml() + "\n"
}

// newList lists every key of the run, since a list is fixed once there is one. All denials get the same list.
func (a *advisor) newList(finding *Finding) string {
	if len(a.keys) > maxAdvisedKeys {
		return ""
	}
	if _, ok := a.fitted(entry{}, finding.Variable, true); !ok {
		return ""
	}
	lines := "allow:\n"
	for _, name := range a.keys {
		e, ok := a.fitted(entry{}, name, name == finding.Variable || finding.Severity == deny && a.denied[name])
		if !ok {
			e = entry{}
		}
		lines += "  " + YAMLText(name) + ": " + e.yaml() + "\n"
	}
	return lines
}

// changedEntries rewrites the key's entry for each playbook of the run where it falls short.
func (a *advisor) changedEntries(name string, vet bool) string {
	sections := map[string]entry{}
	listed := slices.ContainsFunc(a.scopes, func(s scope) bool { _, ok := s.entry(name); return ok })
	for _, s := range a.scopes {
		current, _ := s.entry(name)
		wanted, ok := a.fitted(current, name, vet)
		if !ok {
			return ""
		}
		if wanted.yaml() != current.yaml() || !listed && len(s.lists) > 0 {
			sections[a.sectionFor(s, name)] = wanted
		}
	}
	var common, playbooks string
	for _, section := range sortedKeys(sections) {
		line := YAMLText(name) + ": " + sections[section].yaml() + "\n"
		if section == "" {
			common = "allow:\n  " + line
		} else {
			playbooks = cmp.Or(playbooks, "playbooks:\n") + "  " + YAMLText(section) + ":\n    allow:\n      " + line
		}
	}
	return common + playbooks
}

// sectionFor names the playbook section that the key's entry belongs in, or "" for the common list.
func (a *advisor) sectionFor(s scope, name string) string {
	if len(s.lists) == 0 {
		return a.config.globFor(s.playbook)
	}
	home := s.lists[0]
	for _, list := range s.lists {
		if _, ok := list.entries[name]; ok {
			home = list
		}
	}
	if home.playbook == nil {
		return ""
	}
	return home.playbook.text
}

// fitted returns the narrowest widening of e that takes all that the run gives the key, and vets it if asked.
func (a *advisor) fitted(e entry, name string, vet bool) (entry, bool) {
	if !vet && !e.vets() && !e.bounded() && e.kind == "" && !e.isRequired() {
		return e, true
	}
	for _, override := range a.overrides[name] {
		v := shownValue(override)
		if v == nil {
			return e, false
		}
		if e = e.widened(v, vet); e.misfit(v) != "" {
			return e, false
		}
	}
	return e, len(a.overrides[name]) > 0
}

// shownValue is nil for a value that must not be written into config, or is too large for it.
func shownValue(override *evidence.Override) *value.Value {
	if override.Protection != "" || len(override.Secrets) > 0 || override.Templated || strings.Contains(string(override.Value), value.Hidden) {
		return nil
	}
	v, err := value.Parse(&source.File{}, override.Value, value.ParseOptions{})
	if err != nil || len(scalarsOf(v)) > maxAdvisedValues {
		return nil
	}
	return v
}

// exceptions has one for each file that the finding stands for.
func (a *advisor) exceptions(finding *Finding) string {
	files := finding.files
	if len(files) > maxAdvisedFiles || slices.ContainsFunc(files, func(name string) bool { return a.config.resolve(name) == "" }) {
		files = []string{""}
	}
	lines := "exceptions:\n"
	for _, file := range files {
		lines += "  - rule: " + YAMLText(finding.Rule) + "\n"
		if finding.Variable != "" {
			lines += "    variable: " + YAMLText(finding.Variable) + "\n"
		}
		if file != "" {
			lines += "    file: " + YAMLText(a.config.globFor(file)) + "\n"
		}
		lines += "    reason: Accepted until the repo is fixed\n"
		if today, err := time.Parse(time.DateOnly, a.today); err == nil {
			lines += "    expires: " + today.AddDate(0, 0, advisedExceptionDays).Format(time.DateOnly) + "\n"
		}
	}
	return lines
}
