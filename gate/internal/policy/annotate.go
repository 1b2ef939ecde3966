package policy

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/proposal"
)

// Annotate fills in what the config says of the run. values is parallel to input.Overrides.
// Playbooks and files are named from the repo's root.
func (c *Config) Annotate(input *evidence.Input, values []*value.Value) error {
	if err := c.checkPlaybookNames(input.Run.Playbooks); err != nil {
		return err
	}
	for i, option := range input.Options {
		input.Options[i].Accepted = option.Source != "box" &&
			slices.ContainsFunc(c.options, func(accepted acceptedOption) bool { return accepted.accepts(option) })
	}
	c.annotateLists(input, values)
	c.annotateOptionFields(input)
	return c.annotateTrust(input)
}

func (c *Config) annotateLists(input *evidence.Input, values []*value.Value) {
	lists := c.scopesOf(input.Run.Playbooks)
	given := map[string]bool{}
	for i := range input.Overrides {
		override := &input.Overrides[i]
		override.Listed, override.Misfit, override.Vetted = lists.fit(override.Name, values[i])
		if override.Source == "secret-env" && !values[i].Known() {
			// A dry run has no value to compare. The real run does, and is judged again.
			override.Misfit = ""
		}
		given[override.Name] = given[override.Name] || !override.SecondReading
	}
	input.Allow = evidence.AllowList{
		Present: lists.present(),
		Missing: slices.DeleteFunc(lists.required(), func(name string) bool { return given[name] }),
	}
}

func (c *Config) annotateOptionFields(input *evidence.Input) {
	for _, name := range proposal.OptionFieldNames {
		e := c.optionFields[name]
		i := slices.IndexFunc(input.OptionFields, func(field evidence.OptionField) bool { return field.Name == name })
		if i >= 0 {
			field := &input.OptionFields[i]
			field.Misfit = e.misfit(value.NewStrings(field.Items))
			field.Vetted = e.vets() && field.Misfit == ""
		} else if e.isRequired() {
			input.OptionFields = append(input.OptionFields, evidence.OptionField{Name: name, Plain: true, Misfit: "is required, but empty"})
		}
	}
}

func (c *Config) annotateTrust(input *evidence.Input) (err error) {
	files := trust{config: c, revision: c.revision, verdicts: map[string]bool{}}
	for i, override := range input.Overrides {
		if input.Overrides[i].Trusted, err = files.covers(override.File); err != nil {
			return err
		}
	}
	for i, file := range input.Files {
		if input.Files[i].Trusted, err = files.covers(file.Name); err != nil {
			return err
		}
	}
	return nil
}
