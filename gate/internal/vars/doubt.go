package vars

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// blindSpot is something unread that may define any name on its rung.
type blindSpot struct {
	level  value.Level
	reason value.Reason
}

func (s *Scope) doubt(name string, bindings []Binding) value.Reason {
	var level value.Level
	if len(bindings) > 0 {
		level = bindings[len(bindings)-1].Level
	}
	switch {
	case name == "groups" || name == "hostvars":
		return cmp.Or(s.play.Batches.Additions, s.Run.InventoryDoubt)
	case name == "group_names":
		return s.Run.InventoryDoubt
	case name == "ansible_play_hosts_all":
		return cmp.Or(s.play.HostsDoubt, s.play.Batches.Additions, s.Run.InventoryDoubt)
	case name == "ansible_play_hosts":
		return cmp.Or(s.play.Departures.Doubt, s.play.HostsDoubt, s.play.Batches.Additions, s.Run.InventoryDoubt)
	case slices.Contains(playHostNames, name):
		return cmp.Or(s.play.Departures.Doubt, s.play.Batches.Doubt)
	case level == 0 && len(bindings) > 0 && connectionFallbacks[name].alias == "":
		return value.Reason{}
	case level == value.PlayPrompt && s.Run.OpenInputs:
		return value.Prompt.Because("someone may answer the prompt")
	case s.hostOnly && s.play.InBatches() && !s.play.Batches.InTurn && s.play.Hosts.Len() > 1 && s.play.Hosts.Has(s.host) &&
		(level == 0 || level == value.SetFact || level == value.IncludeVars):
		return value.Batch.Because("a host of an earlier batch may have set it")
	}
	return s.blindSpotOver(level)
}

// blindSpotOver returns the reason of the first blind spot that could beat a definition at level.
func (s *Scope) blindSpotOver(level value.Level) value.Reason {
	if level == value.ExtraVars {
		return value.Reason{}
	}
	for _, spots := range [][]blindSpot{s.Run.blindSpots, s.play.blindSpots} {
		for _, spot := range spots {
			if spot.level >= level {
				return spot.reason
			}
		}
	}
	// To ask whether a file applies parts the hosts, so it comes last.
	for _, sealed := range s.play.sealed {
		if sealed.level >= level && s.host != noHost && s.IsIn(sealed.hosts) {
			return sealed.reason
		}
	}
	return value.Reason{}
}

// Blind puts in doubt every name that is not defined above level, for the rest of the run.
func (r *Run) Blind(level value.Level, reason value.Reason) {
	if spot := (blindSpot{level, reason}); !slices.Contains(r.blindSpots, spot) {
		r.blindSpots = append(r.blindSpots, spot)
		r.lasting.forget()
	}
}

// Blind is Run.Blind for the rest of the play.
func (p *Play) Blind(level value.Level, reason value.Reason) {
	if spot := (blindSpot{level, reason}); !slices.Contains(p.blindSpots, spot) {
		p.blindSpots = append(p.blindSpots, spot)
		p.Run.lasting.forget()
	}
}

// sealedFor is an encrypted inventory file with the hosts that it applies to.
type sealedFor struct {
	blindSpot
	hosts *inventory.HostSet
}

func (p *Play) noteSealed(hosts *inventory.HostSet) {
	byFile := map[string][]inventory.HostID{}
	var files []inventory.SealedFile
	vars := p.inventoryVars()
	if !vars.AnySealed() {
		return
	}
	for _, host := range hosts.IDs() {
		for _, sealed := range vars.Sealed(host) {
			if byFile[sealed.File.Path] == nil {
				files = append(files, sealed)
			}
			byFile[sealed.File.Path] = append(byFile[sealed.File.Path], host)
		}
	}
	slices.SortFunc(files, func(a, b inventory.SealedFile) int { return strings.Compare(a.File.Path, b.File.Path) })
	for _, sealed := range files {
		spot := blindSpot{sealed.Level, p.Run.SealedFile(sealed.File.Path)}
		p.sealed = append(p.sealed, sealedFor{spot, inventory.NewHostSet(byFile[sealed.File.Path]...)})
	}
}
