package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// connection judges one setting that an override is in.
func (t *Trace) connection(c *plan.Connection) {
	name, reading := c.Setting.Name, c.Reading
	// An override of the setting itself is for connection-override to judge. What its template brings in is not.
	marks := overridesIn(reading.Value).Where(func(mark value.Mark) bool { return mark.Origin.Name != name || !reading.IsVariable() })
	like := arrival{
		sink: Connection, effect: Changes, subject: name, reading: reading,
		question: &question{place: c.Place, setting: &c.Setting, actual: reading.Value},
	}
	like.Note(c.Plugin != nil && !readByPlugin(name, c.Plugin), "plugin-not-in-use")
	like.Note(names.Class(name) == names.Ansible && t.plan.References.IsReferredTo(name), "repo-reads-name")
	like.Note(name == "ansible_host" && reading.Winner != nil && reading.Winner.Level == 0, "is-host-name")
	if (name == "ansible_connection" || name == "connection") && vars.IsLocalConnection(reading.Value) && !c.OfControlNode {
		like.effect = TurnsLocal
		t.arrive(c.Site, marks, like)
		return
	}
	if t.arrive(c.Site, marks.Flowing(), like); len(marks.Flowing()) == 0 {
		t.selects(marks, reading)
	}
}

// readByPlugin reports whether a plugin that connection may name reads the variable.
func readByPlugin(variable string, connection *value.Value) bool {
	return slices.ContainsFunc(names.Plugins(variable), func(reader string) bool {
		_, reader, _ = strings.Cut(reader, ":")
		return slices.ContainsFunc(connection.Alternatives(), func(one *value.Value) bool {
			return one.Kind != value.String || catalogue.BaseName(one.Text) == catalogue.BaseName(reader)
		})
	})
}
