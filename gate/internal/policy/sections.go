package policy

import (
	"time"

	"gopkg.in/yaml.v3"

	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/proposal"
)

// repeatableSections add up when they are written twice, so that a finding's lines can be appended as they are.
var repeatableSections = []string{"allow", "playbooks", "trusted_files", "options", "option_fields", "waivable", "exceptions"}

func (p configParser) parse(data []byte) error {
	root, err := p.document(data)
	if err != nil || root == nil {
		return err
	}
	return p.object(root, "mode: enforce", p.sections(), repeatableSections...)
}

func (p configParser) sections() fields {
	return fields{
		"mode":          p.choiceField(&p.config.Mode, "mode", "enforce", "warn"),
		"ansible":       p.ansible,
		"allow":         func(node *yaml.Node) error { return p.allowList(node, allowList{}) },
		"playbooks":     p.playbooks,
		"trusted_files": p.trustedFiles,
		"options":       p.options,
		"option_fields": p.optionFields,
		"waivable":      p.waivable,
		"severity":      p.severities,
		"policies":      p.policies,
		"exceptions": func(node *yaml.Node) error {
			return p.items(node, "exceptions: ["+exampleException+"]", p.exception)
		},
		"protective": func(node *yaml.Node) error {
			return p.object(node, "protective: {roles: [baseline], tags: [pci]}", p.protectiveFields())
		},
	}
}

// ansible goes by the spelling, since YAML would make 2.2 of an unquoted 2.20.
func (p configParser) ansible(node *yaml.Node) error {
	if _, err := release.Parse(node.Value); err != nil {
		return p.errorf(node, "%v", err)
	}
	p.config.Ansible = node.Value
	return nil
}

func (p configParser) playbooks(node *yaml.Node) error {
	const example = "playbooks: {hotfix.yml: {allow: {ticket: {}}}}"
	return p.pairs(node, example, nil, func(key, section *yaml.Node) error {
		playbook, err := p.glob(key)
		if err != nil {
			return err
		}
		return p.object(section, example, fields{"allow": func(node *yaml.Node) error {
			return p.allowList(node, allowList{playbook: &playbook, pos: p.pos(key)})
		}})
	})
}

func (p configParser) glob(node *yaml.Node) (glob, error) {
	compiled, err := p.config.compileGlob(node.Value)
	if err != nil {
		return glob{}, p.errorf(node, "%v", err)
	}
	return compiled, nil
}

func (p configParser) trustedFiles(node *yaml.Node) error {
	return p.texts(node, "trusted_files: [vars/*.yml]", func(_ string, item *yaml.Node) error {
		compiled, err := p.glob(item)
		p.config.trusted = append(p.config.trusted, compiled)
		return err
	})
}

func (p configParser) options(node *yaml.Node) error {
	return p.texts(node, "options: [--connection=local]", func(text string, item *yaml.Node) error {
		option, err := parseAcceptedOption(text)
		if err != nil {
			return p.errorf(item, "%v", err)
		}
		p.config.options = append(p.config.options, option)
		return nil
	})
}

func (p configParser) optionFields(node *yaml.Node) error {
	const example = "option_fields: {tags: {values: [app, wipe]}}"
	known := fields{}
	for _, name := range proposal.OptionFieldNames {
		known[name] = func(body *yaml.Node) error {
			var e entry
			all := p.entryFields(&e)
			err := p.object(body, example, fields{"values": all["values"], "pattern": all["pattern"], "required": all["required"]})
			lazy.Put(&p.config.optionFields, name, p.config.optionFields[name].under(e))
			return err
		}
	}
	return p.object(node, example, known)
}

func (p configParser) waivable(node *yaml.Node) error {
	return p.texts(node, "waivable: [connection-override]", func(rule string, item *yaml.Node) error {
		p.config.waivable = append(p.config.waivable, rule)
		p.config.mentions = append(p.config.mentions, mention{rule, p.pos(item)})
		return nil
	})
}

func (p configParser) protectiveFields() fields {
	into := func(target *[]string, example string) func(*yaml.Node) error {
		return func(node *yaml.Node) error {
			return p.texts(node, example, func(text string, _ *yaml.Node) error {
				*target = append(*target, text)
				return nil
			})
		}
	}
	return fields{
		"roles": into(&p.config.Protective.Roles, "roles: [baseline]"),
		"tags":  into(&p.config.Protective.Tags, "tags: [pci]"),
	}
}

func (p configParser) severities(node *yaml.Node) error {
	return p.pairs(node, "severity: {protection-override: deny}", nil, func(key, level *yaml.Node) error {
		var severity string
		err := p.choiceField(&severity, "severity", deny, warn)(level)
		p.config.severity[key.Value] = severity
		p.config.mentions = append(p.config.mentions, mention{key.Value, p.pos(key)})
		return err
	})
}

func (p configParser) policies(node *yaml.Node) error {
	return p.texts(node, "policies: [policy]", func(dir string, item *yaml.Node) error {
		p.config.policyDirs = append(p.config.policyDirs, policyDir{p.config.locate(p.config.base, dir), p.pos(item)})
		return nil
	})
}

const exampleException = "{rule: fact-decision, reason: Moving to inventory}"

func (p configParser) exception(node *yaml.Node) error {
	var e exception
	switch err := p.object(node, exampleException, p.exceptionFields(&e)); {
	case err != nil:
		return err
	case e.rule == "":
		return p.errorf(node, "an exception needs a rule, as in %s", exampleException)
	case e.reason == "":
		return p.errorf(node, "an exception needs a reason, as in %s", exampleException)
	}
	p.config.exceptions = append(p.config.exceptions, e)
	p.config.mentions = append(p.config.mentions, mention{e.rule, p.pos(node)})
	return nil
}

func (p configParser) exceptionFields(e *exception) fields {
	return fields{
		"rule":     p.textField(&e.rule, "rule: fact-decision"),
		"variable": p.textField(&e.variable, "variable: ansible_port"),
		"reason":   p.textField(&e.reason, "reason: Moving to inventory"),
		"file": func(node *yaml.Node) error {
			file, err := p.glob(node)
			e.file = &file
			return err
		},
		"expires": func(node *yaml.Node) error {
			e.expires = node.Value
			if _, err := time.Parse(time.DateOnly, node.Value); err != nil {
				return p.errorf(node, "expected a date, as in expires: 2027-03-01")
			}
			return nil
		},
	}
}
