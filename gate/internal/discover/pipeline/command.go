package pipeline

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
)

// job is what outlives one script: the files that were written, and the fields that vargate has checked.
type job struct {
	written variables
	// judged has the files that vargate wrote. Their keys are those of its own command.
	judged  []string
	checked []field
}

func newJob() *job { return &job{written: variables{}} }

// gateCall is a vargate check or run.
type gateCall struct {
	args      []string
	box       []string
	secretEnv []string
	// fields has the text of each field that fills a variable, by that variable.
	fields variables
}

func (s *scanner) recordGated(pos source.Pos, dir string, call gateCall, j *job) {
	args := call.args[1+slices.IndexFunc(call.args, func(word string) bool { return filepath.Base(word) == playbookProgram }):]
	found := s.describe(pos, dir, args, j)
	pasted := s.reaching(found.Dir, args, j)
	for _, t := range pasted {
		found.FreeText = append(found.FreeText, t.endingAt(pos, "it is pasted into the command that vargate judges"))
	}
	// A field is judged as one value, which it no longer is once a later command has it pasted in. So it does not count as checked.
	for _, t := range slices.Concat(pasted, s.gather(call.box...).trails) {
		j.checked = append(j.checked, t.field)
	}
	for _, name := range slices.Sorted(maps.Keys(call.fields)) {
		if text := call.fields[name]; isName(name) {
			if !hasHole(text) {
				text = s.unknown()
			}
			found.Vars = append(found.Vars, s.variable(&proposal.Override{Name: name, Value: value.NewString(text)}, true))
		}
	}
	found.Gated, found.Open = true, found.Open || len(call.box) > 0
	for _, pair := range call.secretEnv {
		if name, _, _ := strings.Cut(pair, "="); !hasHole(name) {
			found.Vars = append(found.Vars, Var{Name: name, Secret: true, Protected: true})
		}
	}
	s.found = append(s.found, reachedCommand{found, s.callers > 0})
}

func (s *scanner) record(pos source.Pos, dir string, args []string, j *job) {
	if len(args) == 0 || slices.ContainsFunc(args, func(arg string) bool { return arg == "--version" || arg == "--help" || arg == "-h" }) {
		return
	}
	found := s.describe(pos, dir, args, j)
	trails := s.reaching(found.Dir, args, j)
	for _, t := range trails {
		if !slices.Contains(j.checked, t.field) {
			found.FreeText = append(found.FreeText, t.endingAt(pos, "it is passed to "+playbookProgram))
		}
	}
	found.Gated = len(trails) > 0 && len(found.FreeText) == 0
	s.found = append(s.found, reachedCommand{found, s.callers > 0})
}

func (t trail) endingAt(command source.Pos, note string) FreeText {
	return FreeText{Name: t.field.name, Pos: t.field.pos, Via: t.through(command, note).via}
}

// reaching has the free text in the arguments, and in the files of extra vars that the job wrote.
func (s *scanner) reaching(dir string, args []string, j *job) []trail {
	texts := slices.Clone(args)
	for _, extra := range readLeniently(args).ExtraVars {
		if name, isFile := strings.CutPrefix(extra, "@"); isFile {
			texts = append(texts, j.written[s.ws.Join(dir, name)])
		}
	}
	return s.gather(texts...).trails
}

func (s *scanner) describe(pos source.Pos, dir string, args []string, j *job) Invocation {
	s.spend(10 * len(args))
	command := readLeniently(args)
	found := Invocation{Pos: pos, Dir: dir}
	for _, arg := range args {
		found.Args = append(found.Args, s.shown(arg))
	}
	playbooks := s.namedPlaybooks(command, &found)
	if len(playbooks) > 0 && !s.ws.Exists(s.ws.Join(dir, playbooks[0])) && s.ws.Exists(s.ws.Join(s.ws.Root, playbooks[0])) {
		found.Dir = s.ws.Root
	}
	found.Targets = s.targets(playbooks, command.Values("--inventory"))
	for _, extra := range command.ExtraVars {
		s.readExtraVars(&found, s.inlined(found.Dir, extra, j), j)
	}
	if slices.ContainsFunc(args, hasHole) || len(j.written) > 0 {
		found.Form = s.formOf(found.Dir, args, j)
	}
	return found
}

// readLeniently reads each option by itself, so that a word that is not constant spoils no other.
func readLeniently(args []string) *proposal.Command {
	all := &proposal.Command{}
	for i := 0; i < len(args); i++ {
		part, err := proposal.ParseCommand(args[i : i+1])
		if err != nil && i+1 < len(args) {
			// A hole is no number, yet it is the value of the --forks before it.
			if part, err = proposal.ParseCommand(args[i : i+2]); err == nil || hasHole(args[i+1]) && !hasHole(args[i]) {
				i++
			}
		}
		if err == nil {
			all.Playbooks = append(all.Playbooks, part.Playbooks...)
			all.ExtraVars = append(all.ExtraVars, part.ExtraVars...)
			all.Options = append(all.Options, part.Options...)
		}
	}
	return all
}

// namedPlaybooks sets aside the words that are not constant and stand beside a playbook: those are further options.
func (s *scanner) namedPlaybooks(command *proposal.Command, found *Invocation) (playbooks []string) {
	named := slices.ContainsFunc(command.Playbooks, proposal.IsPlaybookFile)
	for _, word := range command.Playbooks {
		if !proposal.IsPlaybookFile(word) && hasHole(word) {
			found.Open = found.Open || len(s.gather(word).trails) > 0
			if named {
				continue
			}
		}
		playbooks, found.Playbooks = append(playbooks, word), append(found.Playbooks, s.shown(word))
	}
	return playbooks
}

func (s *scanner) targets(playbooks, inventories []string) (targets [][]string) {
	if len(playbooks) == 0 {
		return nil
	}
	var words []string
	for _, inventory := range inventories {
		words = append(words, "-i", inventory)
	}
	for _, variant := range s.variants(strings.Join(append(words, playbooks...), itemBreak)) {
		targets = append(targets, strings.Split(variant, itemBreak))
	}
	return targets
}

// splitArguments takes the words of a setting that holds part of a command line. An unclosed quote runs to the end.
func splitArguments(text string) []string {
	words, _ := phrase.Shell.Split(text)
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}
