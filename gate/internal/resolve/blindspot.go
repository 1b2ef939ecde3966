package resolve

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// blindSpot is something unread that may define any name on its rung.
type blindSpot struct {
	level  value.Level
	reason string
}

func (s *Scope) doubt(bindings []Binding) string {
	var level value.Level
	if len(bindings) > 0 {
		if level = bindings[len(bindings)-1].Level; level == 0 {
			return ""
		}
	}
	switch {
	case level == value.PlayPrompt && s.Run.Wary:
		return "someone may answer the prompt"
	case s.hostOnly && s.play.Keywords.Get("serial") != nil && s.play.hosts.Len() > 1 && s.play.hosts.Has(s.host) &&
		(level == 0 || level == value.SetFact || level == value.IncludeVars):
		return "a host of an earlier batch may have set it"
	}
	for _, spots := range [][]blindSpot{s.Run.blindSpots, s.play.blindSpots, s.inventoryBlindSpots()} {
		for _, spot := range spots {
			if spot.level >= level && level != value.ExtraVars {
				return spot.reason
			}
		}
	}
	return ""
}

func (s *Scope) inventoryBlindSpots() []blindSpot {
	if s.host == noHost || len(s.play.sealed) == 0 {
		return nil
	}
	var spots []blindSpot
	for _, sealed := range s.play.sealed {
		if s.isIn(sealed.hosts) {
			spots = append(spots, sealed.blindSpot)
		}
	}
	return spots
}

func (r *Run) blind(level value.Level, reason string) {
	if spot := (blindSpot{level, reason}); !slices.Contains(r.blindSpots, spot) {
		r.blindSpots = append(r.blindSpots, spot)
	}
}

func (p *playState) blind(level value.Level, reason string) {
	if spot := (blindSpot{level, reason}); !slices.Contains(p.blindSpots, spot) {
		p.blindSpots = append(p.blindSpots, spot)
	}
}

// sealedFor is an encrypted inventory file with the hosts that it applies to.
type sealedFor struct {
	blindSpot
	hosts *HostSet
}

func (p *playState) noteSealed(hosts *HostSet) {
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
		spot := blindSpot{sealed.Level, p.Run.sealedFile(sealed.File.Path)}
		p.sealed = append(p.sealed, sealedFor{spot, NewHostSet(byFile[sealed.File.Path]...)})
	}
}
