package policy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/vargate/vargate/gate/internal/source"
)

const (
	deny = "deny"
	warn = "warn"
)

// Finding is one thing that a policy objects to. Its fields are those of gate.Finding.
type Finding struct {
	Rule      string        `json:"rule"`
	Severity  string        `json:"severity"`
	Variable  string        `json:"variable"`
	Message   string        `json:"message"`
	Why       string        `json:"why"`
	Fix       string        `json:"fix"`
	Config    string        `json:"config"`
	Exception string        `json:"-"`
	Waiver    string        `json:"-"`
	File      string        `json:"file"`
	Line      int           `json:"line"`
	Path      []source.Step `json:"path"`

	// files has File and any other that the same cause touches. It is never empty.
	files  []string
	remedy remedy
}

// findingSet is the deny or warn set of one package.
type findingSet struct {
	ref            ast.Ref
	rule, severity string
	pos            source.Pos
}

func (s findingSet) decode(members ast.Value) ([]Finding, error) {
	if members == nil {
		return nil, nil
	}
	set, ok := members.(ast.Set)
	if !ok {
		return nil, source.Errorf(s.pos, "%s must be a set", s.severity)
	}
	findings := make([]Finding, set.Len())
	for i, member := range set.Slice() {
		finding, err := decodeFinding(member.Value)
		if err != nil {
			return nil, source.Errorf(s.pos, "a member of %s %v", s.severity, err)
		}
		if finding.Severity != "" && finding.Severity != s.severity {
			return nil, source.Errorf(s.pos, "a member of %s has another severity; the name of its set decides that", s.severity)
		}
		finding.Rule, finding.Severity = cmp.Or(finding.Rule, s.rule), s.severity
		findings[i] = finding
	}
	return findings, nil
}

func decodeFinding(member ast.Value) (Finding, error) {
	var written struct {
		Finding
		Msg    string   `json:"msg"`
		Remedy remedy   `json:"remedy"`
		Files  []string `json:"files"`
	}
	switch member := member.(type) {
	case ast.String:
		written.Message = string(member)
	case ast.Object:
		if err := decodeStrictly(member, &written); err != nil {
			return Finding{}, fmt.Errorf("is not a finding (%s); its keys are message, variable, why, fix, config, file, line, path and rule",
				strings.TrimPrefix(err.Error(), "json: "))
		}
	default:
		return Finding{}, errors.New("is neither a string nor an object")
	}
	finding := written.Finding
	if finding.Message = cmp.Or(finding.Message, written.Msg); finding.Message == "" {
		return Finding{}, errors.New("has no message")
	}
	finding.files = slices.Compact(slices.Sorted(slices.Values(append(written.Files, finding.File))))
	if finding.remedy = written.Remedy; finding.Path == nil {
		finding.Path = []source.Step{}
	}
	return finding, nil
}

func decodeStrictly(v ast.Value, target any) error {
	plain, err := ast.JSON(v)
	if err != nil {
		return err
	}
	text, err := json.Marshal(plain)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(target)
}

func sortFindings(findings []Finding) []Finding {
	order := func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Variable, b.Variable),
			cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message),
		)
	}
	slices.SortStableFunc(findings, order)
	return slices.CompactFunc(findings, func(a, b Finding) bool { return order(a, b) == 0 })
}
