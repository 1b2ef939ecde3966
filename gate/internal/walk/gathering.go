package walk

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/vars"
)

// gatherFacts is what a play does first, unless it is told not to.
func (s cursor) gatherFacts() {
	fallback := vars.Yes
	if s.Run.Settings().Gathering == "explicit" {
		fallback = vars.No
	}
	if written := s.Play.Keywords.Get("gather_facts"); s.Flag(written, fallback) == vars.No {
		if written != nil && jinja.IsTemplate(written) {
			s.Decide(vars.Omitting, vars.No, s.Evaluate("gather_facts", written))
		}
		return
	}
	s.play.NoteGathering()
	g := vars.Gathering{Pos: s.Play.Pos, Hosts: s.Hosts()}
	subsets := s.Play.Keywords.Get("gather_subset")
	for _, defaults := range slices.Concat(s.ModuleDefaults("gather_facts"), s.ModuleDefaults("setup")) {
		if subsets = cmp.Or(subsets, defaults.Get("gather_subset")); g.Filters == nil {
			g.Filters = s.words(defaults.Get("filter"))
		}
	}
	if g.Subsets = s.words(subsets); subsets != nil && subsets.Pos.File != nil {
		g.Pos = subsets.Pos
	}
	// It has the tags of its play, and always only if that has none.
	tags := s.Tags
	if len(s.Play.Tags) == 0 {
		tags = append(slices.Clip(tags), "always")
	}
	if !s.play.tags.Selects(tags) {
		g.Skipped = "tags"
	}
	s.Run.Gather(g)
}

// noteGathering takes a task that may gather facts as one that does, whatever its conditions. skipped is as in vars.Gathering.
func (s cursor) noteGathering(skipped string) {
	if !s.Task.Plugin().Is(catalogue.GathersFacts) {
		return
	}
	g := vars.Gathering{Pos: s.Task.Pos, Task: s.Task, Hosts: s.Hosts(), Skipped: skipped}
	if s.Keyword("delegate_facts") != nil {
		g.Hosts = nil
	}
	if s.Task.ArgsTemplate == nil && s.Keyword("module_defaults") == nil {
		g.Subsets, g.Filters = s.words(s.Task.Arg("gather_subset")), s.words(s.Task.Arg("filter"))
	}
	s.Run.Gather(g)
}

// words reads a list, or text with commas. It returns none where that may differ by host, by loop item or by run.
func (s cursor) words(written *value.Value) (words []string) {
	if written == nil {
		return nil
	}
	one := s.over(s.Hosts())
	reading := one.Without().Evaluate("gather_subset", written)
	if reading.Value.Missing() != nil || reading.InDoubt() || one.Hosts() != s.Hosts() || reading.Value.AllMarks().Secret() || vars.IsOmitted(reading.Value) {
		return nil
	}
	for _, item := range playbook.AsList(reading.Value) {
		words = append(words, vars.SplitTags(item.Str())...)
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// mayLackFacts is true of a task that is worth evaluating for the facts that it reads.
func (s cursor) mayLackFacts() bool {
	d := s.Dependence()
	return s.focus.Facts && d.Host && !s.Task.Plugin().Is(catalogue.GathersFacts) && s.MayLackFacts(d.Indirect)
}

// readFacts fills in all that a step is given, so that the facts which it reads are seen.
func (s cursor) readFacts() {
	s.arguments()
	s.keywords("task")
	if file := s.sentFile(); file != nil && file.isTemplate {
		if name := s.nameOf(file); name != nil {
			for _, path := range s.sourceFiles(file, name) {
				s.RenderFile(path, nil)
			}
		}
	}
}

// noteReturnedFacts allows for a module that gives a host variables of any name.
func (w *walker) noteReturnedFacts(module *catalogue.Plugin) {
	switch w.returnsFacts(module) {
	case vars.Yes:
		w.run.Blind(value.CommandLineOption, value.Fact.Because("the module "+module.Name+" may return it as a fact"))
	case vars.Maybe:
		w.run.NoteUnseenModule()
	case vars.No:
	}
}

// returnsFacts goes by what a module is called, or by its code in the repo. It is Maybe for one of which nothing is known.
func (w *walker) returnsFacts(module *catalogue.Plugin) vars.Truth {
	isForFacts := strings.HasSuffix(module.Name, "_facts")
	switch {
	case isForFacts && !module.Is(catalogue.GathersFacts) && !module.Is(catalogue.PrefixedFacts):
		return vars.Yes
	case isForFacts || module.IsListed() || module.Builtin:
		return vars.No
	}
	if _, known := w.factModules[module]; !known {
		lazy.Put(&w.factModules, module, w.codeReturnsFacts(module.Name))
	}
	return w.factModules[module]
}

func (w *walker) codeReturnsFacts(module string) vars.Truth {
	truth := vars.Maybe
	for _, folder := range w.plan.PluginFolders {
		for _, dir := range []string{folder, folder + "/modules"} {
			for _, name := range w.run.Project.Entries(dir) {
				if strings.TrimSuffix(name, filepath.Ext(name)) != module {
					continue
				}
				if _, code, _ := w.run.Workspace().ReadPrivate(dir + "/" + name); bytes.Contains(code, []byte("ansible_facts")) {
					return vars.Yes
				}
				truth = vars.No
			}
		}
	}
	return truth
}
