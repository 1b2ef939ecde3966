package evidence

import "slices"

// Objections are the evidence that hangs on which run the overrides are set against.
type Objections struct {
	Flows    []Flow
	Landings []Landing
}

// To keeps what speaks against some overrides.
func (all Objections) To(names []string) Objections {
	return Objections{
		slices.DeleteFunc(all.Flows, func(flow Flow) bool { return flow.From != "override" || !slices.Contains(names, flow.Name) }),
		slices.DeleteFunc(all.Landings, func(one Landing) bool {
			return !one.Changes || one.Via == "choice" && len(one.Effects) == 0 || !slices.Contains(names, one.Name)
		}),
	}
}

// With adds those that say something new.
func (all Objections) With(further Objections) Objections {
	return Objections{
		appendUnlike(all.Flows, further.Flows, func(a, b Flow) bool {
			return a.Name == b.Name && a.Sink == b.Sink && a.Effect == b.Effect && a.Via == b.Via && slices.Equal(a.List, b.List)
		}),
		appendUnlike(all.Landings, further.Landings, func(a, b Landing) bool {
			return a.Name == b.Name && a.Changes == b.Changes && a.Protective == b.Protective && slices.Equal(a.Effects, b.Effects) &&
				(len(a.Effects) > 0 && a.Via == "choice" || a.Meaning == b.Meaning && a.Via == b.Via)
		}),
	}
}

func appendUnlike[T any](known, further []T, isLike func(a, b T) bool) []T {
	for _, one := range further {
		if !slices.ContainsFunc(known, func(other T) bool { return isLike(other, one) }) {
			known = append(known, one)
		}
	}
	return known
}
