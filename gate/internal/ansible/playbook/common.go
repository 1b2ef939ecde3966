package playbook

import (
	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

// Node is what plays, role entries, blocks and tasks share.
type Node struct {
	Pos  source.Pos
	Name string
	// Keywords holds every keyword as written, without the module and without nested tasks.
	Keywords *value.Mapping
	Vars     *value.Mapping
	When     []*value.Value
	Tags     []*value.Value
}

// NewNode reads the keywords that plays, role entries, blocks and tasks share.
func NewNode(written *value.Value, keywords *value.Mapping) (Node, error) {
	node := Node{Pos: written.Pos, Keywords: keywords, When: AsList(keywords.Get("when")), Tags: AsList(keywords.Get("tags"))}
	if name := keywords.Get("name"); name != nil && name.Kind != value.Null {
		node.Name = name.Str()
	}
	var err error
	node.Vars, err = variables(keywords.Get("vars"), "vars")
	return node, err
}

// AsList reads a keyword that takes one value or a list of them.
func AsList(v *value.Value) []*value.Value {
	switch {
	case v == nil || v.Kind == value.Null:
		return nil
	case v.Kind == value.List:
		return v.Items
	}
	return []*value.Value{v}
}

// variables takes a mapping, or the list of mappings that Ansible before 2.18 also took.
func variables(v *value.Value, what string) (*value.Mapping, error) {
	if v == nil || !v.Truthy() {
		return nil, nil
	}
	if v.Kind == value.Map {
		return v.Map, nil
	}
	merged := value.NewMapping(len(v.Items))
	for _, item := range AsList(v) {
		if item.Kind != value.Map {
			return nil, source.Errorf(v.Pos, "%s must hold a mapping of names to values", what)
		}
		for _, entry := range item.Entries() {
			merged.Set(entry.Key, entry.Value)
		}
	}
	return merged, nil
}

// formerKeywords are those that old releases took, so that an old repo still gets a verdict.
var formerKeywords = lazy.Set("sudo sudo_user su su_user always_run static first_available_file")

// isTaskKeyword is false of action and local_action, which stand where a module's name does.
func isTaskKeyword(name string) bool {
	return name != "action" && name != "local_action" && catalogue.IsKeywordOf("handler", name) || name == "listen" || formerKeywords()[name]
}
