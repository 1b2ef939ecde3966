package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/source"
)

const rangeLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// maxRangeName is well above the longest name in DNS. It keeps a range from multiplying a long text.
const maxRangeName = 512

// hostRange is one [from:to:step], with the text before it.
type hostRange struct {
	prefix             string
	first, step, count int
	width              int
	letters            bool
}

// expandRanges gives every name that a name with ranges stands for. It counts them before it makes any.
func expandRanges(name string, pos source.Pos) ([]string, error) {
	if !strings.Contains(name, "[") {
		return []string{name}, nil
	}
	if len(name) > maxRangeName {
		return nil, source.Errorf(pos, "a host name with a range is longer than %d bytes", maxRangeName)
	}
	var ranges []hostRange
	for total := 1; strings.Contains(name, "["); {
		prefix, rest, _ := strings.Cut(name, "[")
		inside, after, closed := strings.Cut(rest, "]")
		if !closed {
			return nil, source.Errorf(pos, "a host range has no closing ]")
		}
		r, err := parseRange(inside)
		switch {
		case errors.Is(err, strconv.ErrRange) || r.count > source.HostRange.Max/total:
			return nil, source.HostRange.Exceeded(pos)
		case err != nil:
			return nil, source.Errorf(pos, "%v", err)
		case r.count == 0:
			return nil, nil
		}
		r.prefix, name, total = prefix, after, total*r.count
		ranges = append(ranges, r)
	}
	return combine(ranges, name), nil
}

func combine(ranges []hostRange, suffix string) []string {
	names := []string{suffix}
	for i := len(ranges) - 1; i >= 0; i-- {
		longer := make([]string, 0, len(names)*ranges[i].count)
		for n := range ranges[i].count {
			head := ranges[i].item(n)
			for _, tail := range names {
				longer = append(longer, head+tail)
			}
		}
		names = longer
	}
	return names
}

func (r hostRange) item(n int) string {
	at := r.first + n*r.step
	if r.letters {
		return r.prefix + rangeLetters[at:at+1]
	}
	return fmt.Sprintf("%s%0*d", r.prefix, r.width, at)
}

var errRangeShape = errors.New("a host range must be [start:end] or [start:end:step], in numbers or single letters")

func parseRange(inside string) (hostRange, error) {
	bounds := strings.Split(inside, ":")
	if len(bounds) == 2 {
		bounds = append(bounds, "1")
	}
	if len(bounds) != 3 {
		return hostRange{}, errRangeShape
	}
	from, to := cmp.Or(bounds[0], "0"), bounds[1]
	step, err := strconv.ParseInt(bounds[2], 10, 32)
	if err != nil || step < 1 {
		return hostRange{}, errors.New("the step of a host range must be a positive number")
	}
	r := hostRange{step: int(step)}
	var last int
	switch {
	case isRangeLetter(from) && isRangeLetter(to):
		r.letters, r.first, last = true, strings.Index(rangeLetters, from), strings.Index(rangeLetters, to)
		if r.first > last {
			return r, errors.New("a host range of letters runs backward")
		}
	case isDigits(from) && isDigits(to):
		if len(from) > 1 && from[0] == '0' {
			if r.width = len(from); len(to) != r.width {
				return r, errors.New("a host range that starts with a zero needs an end of the same width")
			}
		}
		first, firstErr := strconv.ParseInt(from, 10, 62)
		end, endErr := strconv.ParseInt(to, 10, 62)
		if err := cmp.Or(firstErr, endErr); err != nil {
			return r, err
		}
		r.first, last = int(first), int(end)
	default:
		return r, errRangeShape
	}
	if last >= r.first {
		r.count = (last-r.first)/r.step + 1
	}
	return r, nil
}

func isRangeLetter(text string) bool { return len(text) == 1 && strings.Contains(rangeLetters, text) }
