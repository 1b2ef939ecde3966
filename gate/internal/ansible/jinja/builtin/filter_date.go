package builtin

import (
	"fmt"
	"strings"
	"time"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func dateFilters() map[string]*routine {
	return map[string]*routine{
		"to_datetime": define(transforms, "?format", func(c *call) *Value {
			return c.readDate(c.self().Text, c.textArg("format", "%Y-%m-%d %H:%M:%S").Text).value()
		}),
		"strftime": define(transforms, "second ?utc", strftime),
	}
}

var dateMethods = map[string]*routine{
	"strftime": define(transforms, "format", func(c *call) *Value {
		return value.NewString(c.writeDate(dateOf(c.in), c.requiredText("format")))
	}),
	"isoformat":  define(transforms, "", func(c *call) *Value { return value.NewString(c.in.Text) }),
	"weekday":    define(transforms, "", func(c *call) *Value { return newInt(dateOf(c.in).daysFromMonday()) }),
	"isoweekday": define(transforms, "", func(c *call) *Value { return newInt(dateOf(c.in).daysFromMonday() + 1) }),
	"date": define(transforms, "", func(c *call) *Value {
		if !dateOf(c.in).timed {
			c.giveUp()
		}
		return date{Time: dateOf(c.in).Time}.value()
	}),
	"timestamp": define(transforms, "", func(c *call) *Value {
		if !dateOf(c.in).zoned {
			c.giveUp()
		}
		return value.NewFloat(float64(dateOf(c.in).UnixMicro()) / 1e6)
	}),
}

// date is a value of the kind Date. One without a zone is held in UTC.
type date struct {
	time.Time
	timed, zoned bool
}

const isoDateTime = "2006-01-02T15:04:05"

func dateOf(v *Value) date {
	if moment, err := time.Parse(isoDateTime+"-07:00", v.Text); err == nil {
		return date{moment, true, true}
	}
	if moment, err := time.Parse(isoDateTime, v.Text); err == nil {
		return date{moment, true, false}
	}
	day, _ := time.Parse(time.DateOnly, v.Text)
	return date{Time: day}
}

func (d date) value() *Value {
	layout := time.DateOnly
	if d.timed {
		layout = isoDateTime
	}
	if d.timed && d.Nanosecond() != 0 {
		layout += ".000000"
	}
	if d.zoned {
		layout += "-07:00"
	}
	return &Value{Kind: value.Date, Text: d.Format(layout)}
}

func (d date) daysFromMonday() int { return (int(d.Weekday()) + 6) % 7 }

// isLike reports whether Python can compare and subtract the two.
func (d date) isLike(other date) bool { return d.timed == other.timed && d.zoned == other.zoned }

// attribute is nil for a name that is not one of the date's numbers.
func (d date) attribute(name string) *Value {
	numbers := map[string]int{"year": d.Year(), "month": int(d.Month()), "day": d.Day()}
	if d.timed {
		numbers["hour"], numbers["minute"], numbers["second"] = d.Clock()
		numbers["microsecond"] = d.Nanosecond() / 1000
	}
	if number, ok := numbers[name]; ok {
		return newInt(number)
	}
	return nil
}

// duration is the difference of two dates, in microseconds. Only its numbers are known: as data, it is not.
type duration int64

func (c *call) subtractDates(a, b *Value) *Value {
	if !dateOf(a).isLike(dateOf(b)) {
		c.fail("does not apply to dates of different types")
	}
	return value.NewObject(duration(dateOf(a).UnixMicro() - dateOf(b).UnixMicro()))
}

func (d duration) Whole() *Value {
	return value.NewUnknown(value.NotModelled.Because("the difference of two dates"), nil)
}

func (d duration) Get(key *Value) *Value {
	const second, day = 1_000_000, 86_400_000_000
	withinDay := (int64(d)%day + day) % day
	switch {
	case key.Kind != value.String:
	case key.Text == "days":
		return value.NewInt((int64(d) - withinDay) / day)
	case key.Text == "seconds":
		return value.NewInt(withinDay / second)
	case key.Text == "microseconds":
		return value.NewInt(withinDay % second)
	}
	return d.Whole()
}

func isDuration(v *Value) bool {
	_, is := v.Object.(duration)
	return is
}

var durationMethods = map[string]*routine{
	"total_seconds": define(handles, "", func(c *call) *Value {
		return c.Mark(value.NewFloat(float64(c.in.Object.(duration))/1e6), c.in.Marks)
	}),
}

// strftime needs the clock without a second, and the control node's zone without utc.
func strftime(c *call) *Value {
	second := c.given("second")
	if second != nil && second.Kind == value.String {
		second = parseInt(second.Text, 10)
	}
	const year10000 = 253_402_300_800
	if second == nil || second.Kind != value.Int || second.Int <= 0 || second.Int >= year10000 || !c.flag("utc", false) ||
		strings.Contains(c.self().Text, "%z") || strings.Contains(c.in.Text, "%f") {
		c.giveUp()
	}
	return value.NewString(c.writeDate(date{Time: time.Unix(second.Int, 0).UTC(), timed: true}, c.in.Text))
}

// dateLayouts are the directives that every system writes alike, in Go's spelling.
var dateLayouts = map[byte]string{
	'Y': "2006", 'y': "06", 'm': "01", 'd': "02", 'e': "_2", 'j': "002", 'H': "15", 'I': "03", 'M': "04", 'S': "05", 'p': "PM",
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'B': "January", 'F': time.DateOnly, 'T': time.TimeOnly, 'R': "15:04", 'D': "01/02/06", '%': "%",
}

func (c *call) writeDate(d date, format string) string {
	c.Step(len(format))
	var out strings.Builder
	for {
		before, after, found := strings.Cut(format, "%")
		if out.WriteString(before); !found {
			return out.String()
		}
		// Systems differ on how they pad an early year.
		if after == "" || d.Year() < 1000 {
			c.giveUp()
		}
		out.WriteString(c.dateDirective(d, after[0]))
		format = after[1:]
	}
}

func (c *call) dateDirective(d date, letter byte) string {
	switch {
	case letter == 'f':
		return fmt.Sprintf("%06d", d.Nanosecond()/1000)
	case letter == 'w':
		return fmt.Sprint(int(d.Weekday()))
	case letter == 'u':
		return fmt.Sprint(d.daysFromMonday() + 1)
	case letter == 'z' && d.zoned:
		return d.Format("-0700")
	case dateLayouts[letter] == "":
		c.giveUp()
	}
	return d.Format(dateLayouts[letter])
}
