package value

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/vargate/vargate/gate/internal/lazy"
)

var errTimestamp = errors.New("there is no such date or time: quote it if it is text")

var timestampPattern = lazy.Regexp(`^(\d{4})-(\d\d?)-(\d\d?)` +
	`(?:(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?(?:[ \t]*(Z|[-+]\d\d?)(?::(\d\d))?)?)?$`)

// timestamp holds the parts as they were written.
type timestamp struct {
	year, month, day, hour, minute, second, fraction, zone, zoneMinute string
}

func splitTimestamp(text string) (timestamp, bool) {
	// This test keeps the pattern away from every other scalar.
	if len(text) < len("2000-1-1") || text[4] != '-' {
		return timestamp{}, false
	}
	m := timestampPattern().FindStringSubmatch(text)
	if m == nil || m[8] == "Z" && m[9] != "" {
		return timestamp{}, false
	}
	return timestamp{m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8], m[9]}, true
}

func isTimestamp(text string) bool {
	parts, ok := splitTimestamp(text)
	return ok && (parts.hour != "" || len(text) == len(time.DateOnly))
}

func toDate(text string) (Value, error) {
	parts, ok := splitTimestamp(strings.TrimSuffix(text, "\n"))
	iso := fmt.Sprintf("%s-%02s-%02sT%02s:%02s:%02s", parts.year, parts.month, parts.day, parts.hour, parts.minute, parts.second)
	zone, zoneExists := parts.isoZone()
	if _, err := time.Parse("2006-01-02T15:04:05", iso); err != nil || !ok || !zoneExists || parts.year == "0000" {
		return Value{}, errTimestamp
	}
	if parts.hour == "" {
		return Value{Kind: Date, Text: iso[:len(time.DateOnly)]}, nil
	}
	if microseconds := (parts.fraction + "000000")[:6]; microseconds != "000000" {
		iso += "." + microseconds
	}
	return Value{Kind: Date, Text: iso + zone}, nil
}

func (t timestamp) isoZone() (zone string, exists bool) {
	if t.zone == "" {
		return "", true
	}
	// What is left out counts as zero.
	hours, _ := strconv.Atoi(t.zone[1:])
	minutes, _ := strconv.Atoi(t.zoneMinute)
	minutes += 60 * hours
	sign := "+"
	if t.zone[0] == '-' && minutes > 0 {
		sign = "-"
	}
	return fmt.Sprintf("%s%02d:%02d", sign, minutes/60, minutes%60), minutes < 24*60
}

// dateRepr is Python's repr of a date, or of a date with a time, from its ISO form.
func dateRepr(iso string) string {
	parts, ok := splitTimestamp(iso)
	if !ok {
		// TOML has times without a date.
		return quotePython(iso)
	}
	numbers := func(texts ...string) string {
		for i, text := range texts {
			texts[i] = cmp.Or(strings.TrimLeft(text, "0"), "0")
		}
		return strings.Join(texts, ", ")
	}
	if parts.hour == "" {
		return "datetime.date(" + numbers(parts.year, parts.month, parts.day) + ")"
	}
	fields := []string{parts.year, parts.month, parts.day, parts.hour, parts.minute}
	if parts.fraction != "" {
		fields = append(fields, parts.second, parts.fraction)
	} else if parts.second != "00" {
		fields = append(fields, parts.second)
	}
	return "datetime.datetime(" + numbers(fields...) + parts.zoneRepr() + ")"
}

func (t timestamp) zoneRepr() string {
	if t.zone == "" {
		return ""
	}
	hours, _ := strconv.Atoi(t.zone[1:])
	minutes, _ := strconv.Atoi(t.zoneMinute)
	switch seconds := 3600*hours + 60*minutes; {
	case seconds == 0:
		return ", tzinfo=datetime.timezone.utc"
	case t.zone[0] == '-':
		return fmt.Sprintf(", tzinfo=datetime.timezone(datetime.timedelta(days=-1, seconds=%d))", 24*3600-seconds)
	default:
		return fmt.Sprintf(", tzinfo=datetime.timezone(datetime.timedelta(seconds=%d))", seconds)
	}
}
