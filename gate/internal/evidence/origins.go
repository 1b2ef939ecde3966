package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// standing is how one scalar or key of an override compares with the repo's own value in its place.
type standing struct {
	// same are the hosts for which the repo has just that, and differing those for which it has something else.
	same, differing []*inventory.HostSet
	// unchanged is same without differing.
	unchanged        *inventory.HostSet
	isKey, isRepoKey bool
	was              replacedKinds
	// isUnset says that the repo has nothing in its place, for some host.
	isUnset bool
	// isRepoWord says that the run finds one of the repo's own keys, files or groups by just this text.
	isRepoWord bool
	// revision is what it keeps of every text that it replaces. It is nil until there is one.
	revision *landing.Revision
	// isUndefined says that the repo defines nothing in its place for some host, so that a default filter has the say.
	isUndefined bool
}

// noteRevised takes in a value that the scalar replaces for some hosts. Of a list, it may replace any item.
func (s *standing) noteRevised(now *value.Value, candidates ...*value.Value) {
	var best landing.Revision
	for _, was := range candidates {
		if was.Kind == value.String && now.Kind == value.String && !was.Marks.Secret() {
			own := landing.RevisionOf(was.Text, now.Text)
			best.AllButVersions, best.AllButTag = best.AllButVersions || own.AllButVersions, best.AllButTag || own.AllButTag
		}
	}
	if known := s.revision; known != nil {
		best.AllButVersions, best.AllButTag = best.AllButVersions && known.AllButVersions, best.AllButTag && known.AllButTag
	}
	s.revision = &best
}

// replacedKinds says what the repo's own text is, that an override takes the place of.
type replacedKinds struct {
	address, path, option, operand bool
	// on and off are for a switch, and other is for any further value, or none.
	on, off, other bool
	// encrypted is the name of a protocol with TLS.
	encrypted bool
}

func (was *replacedKinds) noteSwitch(v *value.Value) {
	on, off := vars.FlagOf(v) == vars.Yes, v.Known() && saysOff(v)
	was.on, was.off, was.other = was.on || on, was.off || off, was.other || !on && !off
	was.encrypted = was.encrypted || v.Kind == value.String && namesEncryptedProtocol(v)
}

func saysOff(v *value.Value) bool { return !v.Truthy() || v.Text == "0" || landing.IsRefusal(v.Text) }

func (was *replacedKinds) note(text string) {
	was.address = was.address || landing.NamesMachine(text)
	was.path = was.path || landing.IsPath(text)
	for word := range strings.FieldsSeq(text) {
		was.option, was.operand = was.option || landing.IsOption(word), was.operand || !landing.IsOption(word)
	}
}

type standings map[*value.Origin]*standing

func (t *Trace) findStandings() standings {
	all := standings{}
	for _, outcome := range t.Outcomes() {
		outcome.value.Walk(func(part *value.Value) {
			for _, entry := range part.Entries() {
				all.of(entry.Key).isKey = true
			}
		})
		for _, replaced := range outcome.Replaced {
			all.compare(outcome.value, replaced.Value.Forced(), replaced.Hosts)
		}
		all.compare(outcome.value, value.NewUndefined(""), vars.HostsOf(outcome.undefinedFor))
	}
	for _, replacement := range t.plan.Replacements {
		if beside := replacement.Beside; beside != nil {
			all.compare(t.Outcomes()[replacement.Now.Name].value, beside.Value.Forced(), vars.HostsOf([]*vars.Class{replacement.Class}))
		}
	}
	for _, one := range all {
		one.unchanged = inventory.Union(one.same...).Without(inventory.Union(one.differing...))
	}
	return all
}

// noteDefaults counts the constant in a default filter as the repo's own text. That holds also for a task that the same override
// switches on, as one map's keys may, so that no other plan shows its fallbacks.
func (all standings) noteDefaults(p *plan.Plan) {
	for _, entry := range p.ExtraVars.Entries() {
		for _, use := range p.References.Uses(entry.Key.Text) {
			part := partAt(entry.Value, use.Path)
			if part != nil && all.of(part).isUndefined {
				all.of(part).noteRevised(part, value.NewString(use.Default))
			}
			switch {
			case part == nil:
			case use.Default == "":
				// This use may fall back on anything, a path too.
				part.Walk(func(inner *value.Value) {
					one := all.of(inner)
					one.was.operand = one.was.operand || one.isUnset
				})
			case all.of(part).isUnset:
				all.of(part).was.note(use.Default)
			}
		}
	}
}

// partAt is nil where v has no such keys.
func partAt(v *value.Value, keys []string) *value.Value {
	for _, key := range keys {
		v = v.Get(key)
	}
	return v
}

// noteRepoWords marks the scalars that can only be one of the few words that the repo has for them, such as an environment's name.
func (all standings) noteRepoWords(p *plan.Plan) {
	note := func(marks value.Marks) {
		for _, mark := range marks {
			if mark.Found && landing.IsPlain(mark.Origin.Scalar.Str()) {
				all.at(mark.Origin).isRepoWord = true
			}
		}
	}
	for step := range p.Described() {
		for _, reading := range step.Readings() {
			note(reading.Value.AllMarks())
		}
	}
	for _, name := range p.Found {
		note(name.Marks.FoundAs(name.Str()))
	}
}

func (all standings) of(part *value.Value) *standing {
	own := part.Marks.From(value.FromOverride)
	if len(own) == 0 {
		return &standing{}
	}
	return all.at(own[0].Origin)
}

func (all standings) at(origin *value.Origin) *standing {
	if all[origin] == nil {
		all[origin] = &standing{}
	}
	return all[origin]
}

func (all standings) compare(now, was *value.Value, hosts *inventory.HostSet) {
	switch now.Kind {
	case value.Map:
		for _, entry := range now.Entries() {
			before := value.NewUndefined("")
			if was.Kind == value.Map && was.Map.Lookup(entry.Key) != nil {
				before = was.Map.Lookup(entry.Key)
			}
			all.settle(entry.Key, before.Kind != value.Undefined, hosts)
			all.of(entry.Key).isRepoKey = all.of(entry.Key).isRepoKey || before.Kind != value.Undefined
			all.compare(entry.Value, before, hosts)
		}
	case value.List:
		all.settle(now, was.Missing() == nil && alike(was, now), hosts)
		// An item is the repo's own only as a whole: two items' fields, mixed, are a new one.
		for _, item := range now.Items {
			for _, before := range was.Items[:min(len(was.Items), source.SampledClasses.Max)] {
				all.compare(item, before, nil)
			}
			if hosts != nil {
				all.of(item).noteRevised(item, was.Items[:min(len(was.Items), source.SampledClasses.Max)]...)
			}
			isOwn := was.Kind == value.List && slices.ContainsFunc(was.Items, func(before *value.Value) bool { return alike(before, item) })
			item.Walk(func(part *value.Value) {
				all.settle(part, isOwn, hosts)
				all.of(part).noteUnset(was, hosts)
			})
		}
	default:
		one := all.of(now)
		all.settle(now, was.Missing() == nil && alike(was, now), hosts)
		one.noteUnset(was, hosts)
		for _, before := range was.Alternatives() {
			if hosts != nil {
				one.was.noteSwitch(before)
				if before.Kind == value.Undefined {
					one.isUndefined = true
				} else {
					one.noteRevised(now, before)
				}
			}
			if before.Kind != value.Float && before.Kind != value.Undefined {
				one.was.note(spelling(before))
			}
		}
	}
}

func (all standings) settle(part *value.Value, same bool, hosts *inventory.HostSet) {
	if one := all.of(part); same {
		one.same = append(one.same, hosts)
	} else {
		one.differing = append(one.differing, hosts)
	}
}

func (s *standing) noteUnset(was *value.Value, hosts *inventory.HostSet) {
	s.isUnset = s.isUnset || hosts != nil && slices.ContainsFunc(was.Alternatives(), mayFallBack)
}

// mayFallBack is true of the values that a template may have a fallback for.
func mayFallBack(v *value.Value) bool {
	isEmpty := v.Kind == value.String && v.Text == "" || v.Kind == value.List && len(v.Items) == 0
	return v.Missing() != nil || v.Kind == value.Null || v.Kind == value.Bool || isEmpty
}
