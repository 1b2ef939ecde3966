package pipeline

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// readExtraVars adds what one -e sets.
func (s *scanner) readExtraVars(found *Invocation, extra string, j *job) {
	variants := s.variants(extra)
	if name, _, _ := strings.Cut(extra, "="); len(variants) > 1 && hasHole(name) && !strings.HasPrefix(extra, "{") {
		// A form chooses the names too.
		for _, variant := range variants {
			chosen := Invocation{Dir: found.Dir}
			s.readExtraVars(&chosen, variant, j)
			found.Vars, found.Open = append(found.Vars, chosen.Vars...), found.Open || chosen.Open
		}
		return
	}
	overrides, complete := s.overrides(found.Dir, extra, j)
	found.Open = found.Open || !complete
	for _, o := range overrides {
		switch constant := !holdsHole(o.Value); {
		case hasHole(o.Name), o.Stray && !constant:
			found.Open = true
		case constant:
			found.Vars = append(found.Vars, Var{Name: o.Name, Values: []*value.Value{o.Value}, Secret: isSecret(o), Protected: o.Protection != ""})
			if !o.Stray {
				found.Constants = append(found.Constants, Constant{o.Name, o.Value})
			}
		default:
			found.Vars = append(found.Vars, s.variable(o, !strings.HasPrefix(extra, "{")))
		}
	}
}

// inlined gives an @file as its content, where the job has written one JSON object to it.
func (s *scanner) inlined(dir, extra string, j *job) string {
	if name, isFile := strings.CutPrefix(extra, "@"); isFile {
		if content := strings.TrimSpace(j.written[s.ws.Join(dir, name)]); strings.HasPrefix(content, "{") && json.Valid([]byte(content)) {
			return content
		}
	}
	return extra
}

// overrides reads one -e with no key and no environment, and opens no file outside the repo.
func (s *scanner) overrides(dir, extra string, j *job) (overrides []*proposal.Override, complete bool) {
	ws := &repo.Workspace{Dir: dir, Root: s.ws.Root}
	if name, isFile := strings.CutPrefix(extra, "@"); isFile {
		content, written := j.written[ws.Abs(name)]
		if content == "" && slices.Contains(j.judged, ws.Abs(name)) {
			return nil, true
		}
		if written || hasHole(name) || strings.HasPrefix(name, "~") || strings.Contains(name, "$") || !ws.Contains(name) {
			return nil, false
		}
	}
	read, err := proposal.Read(&document.Loader{Workspace: ws}, proposal.Request{Command: &proposal.Command{ExtraVars: []string{extra}}})
	if err != nil {
		return nil, false
	}
	s.spend(len(read.Overrides))
	return read.Overrides, len(read.Closed) == 0
}

// variable describes an extra var whose value has holes. In key=value text, each hole stays a string.
func (s *scanner) variable(o *proposal.Override, isText bool) Var {
	v := Var{Name: o.Name, Secret: isSecret(o)}
	o.Value.Walk(func(part *value.Value) { v.Secret = v.Secret || s.gather(part.Text).secret })
	switch h, alone := s.onlyHole(o.Value.Text); {
	case o.Value.Kind != value.String:
		v.Type = o.Value.Kind.String()
	case alone && h.number:
		v.Type = "number"
	case isText && !strings.Contains(o.Value.Text, "{"):
		v.Type = "string"
	}
	changes := func(text string) bool { return changesWhenPasted(text) || !isText && changesAsYAML(text) }
	if variants := s.variants(o.Value.Text); o.Value.Kind == value.String && !slices.ContainsFunc(variants, changes) {
		for _, variant := range variants {
			v.Values, v.Chosen = append(v.Values, value.NewString(variant)), true
		}
	}
	return v
}

// changesWhenPasted reports whether a shell or -e could make something else of the text.
func changesWhenPasted(text string) bool { return strings.ContainsAny(text, " \t\n\"'\\$`{[") }

// changesAsYAML reports whether the text has another spelling once it is read without quotes, as 1.10 has.
func changesAsYAML(text string) bool {
	read, err := value.Parse(&source.File{}, []byte(text), value.ParseOptions{})
	return err != nil || !strings.EqualFold(read.Str(), text)
}

func holdsHole(v *value.Value) bool {
	return v.Any(func(part *value.Value) bool { return hasHole(part.Text) })
}

func isSecret(o *proposal.Override) bool {
	return o.Protection != "" || slices.ContainsFunc(o.Origins, func(origin *value.Origin) bool { return origin.Secret })
}
