package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// file judges a stretch of a file by the setting that it is in, and by what it does to the file's syntax.
func (from Supplier) file(format Format, s Stretch) []Effect {
	line, supplied := s.Line(), s.supplied()
	switch isComment := strings.HasPrefix(strings.TrimSpace(line.before()), "#") && !strings.HasPrefix(line.Text, "#!"); {
	case format == Keys:
		return []Effect{SetsPrivilege}
	case format == Prose, isComment && slices.Contains([]Format{YAML, INI, Lines, Requirements, Crontab}, format):
		return when(isOneLine(supplied) && !strings.HasSuffix(supplied, `\`), OneValue)
	case format == Requirements:
		return from.text(catalogue.Package, line)
	case format == Shell && isComment && isOneLine(supplied) && !strings.Contains(s.before(), "<<"):
		return []Effect{OneValue}
	case format == Shell:
		return from.shellFile(s)
	case format == Crontab && cronJob().MatchString(line.Text):
		return from.cronLine(line)
	case format == Dockerfile:
		return withoutOneValue(from.instruction(s))
	}
	if whole := s.unfolded(); format != JSON && format != YAML && (IsPlain(supplied) || catalogue.NamesCommand(firstKey(whole.Line()))) {
		s, line = whole, whole.Line()
	}
	key := keyOf(s)
	effects, isCode := from.under(key, line)
	effects = append(effects, from.afterOption(s)...)
	if _, value, assigns := strings.Cut(line.before(), key); assigns && catalogue.NamesCommand(key) {
		command := line.cut(line.Start-len(strings.TrimLeft(value, " \t:=-@+![\"'")), len(line.Text))
		effects = slices.Concat(effects, program(command))
		if IsPlain(supplied) {
			effects = append(effects, WithoutReasons(from.command(catalogue.Command, command))...)
		}
	}
	switch {
	case IsPlain(supplied) && format == NoFormat && callOf(shell.Argument{Before: strings.Fields(line.before())}).IsKnown():
		// The file may hold a script, as one for an installer does.
		return append(effects, WithoutReasons(from.command(catalogue.Command, line))...)
	case IsPlain(supplied) || from.Unsure:
		return effects
	case format == NoFormat && !from.Secret:
		return effects
	case !keepsStructure(format, s):
		return append(WithoutReasons(effects), AddsSyntax)
	case extendsPairsOnLine(line):
		return append(effects, AddsSetting)
	case placeholder().MatchString(supplied), format != HTML && mayBreakCommandOnLine(key, line):
		return WithoutReasons(effects)
	}
	return append(effects, when(!isCode, OneValue)...)
}

// firstKey is the name before the first = of a line.
func firstKey(line Stretch) string {
	key, _, _ := strings.Cut(line.before(), "=")
	return strings.TrimSpace(key)
}

var duration = lazy.Regexp(`^\d{1,5}(?:ms|[smhd])$`)

// under judges a stretch by the name of the setting that it is the value of. isCode says that something runs that value.
func (from Supplier) under(key string, s Stretch) (effects []Effect, isCode bool) {
	meaning, supplied := meaningUnder(key, s), s.supplied()
	isSmall := IsSwitch(supplied) || isNumber(supplied) && len(supplied) <= len("65535") || isAddress(meaning) && duration().MatchString(supplied)
	if isSmall && s.word().value().isWhole() && (isAddress(meaning) || meaning == catalogue.Path || meaning == catalogue.Image || meaning == catalogue.Package) {
		// It says whether, how many or how long, as in use_proxy, max_per_host and "timeout server".
		meaning = catalogue.Setting
	}
	if meaning == catalogue.PackageVersion {
		// The section may list something other than packages.
		return append(from.text(catalogue.NoMeaning, s), WithoutReasons(from.text(meaning, s))...), false
	}
	if meaning == catalogue.Code {
		return withoutOneValue(from.command(catalogue.Command, s)), true
	}
	return append(from.text(meaning, s), when(meaning == catalogue.OneValue && isPlainPath(supplied), OneValue)...), false
}
