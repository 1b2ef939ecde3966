package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// Supplier is what is known of the override that a stretch comes from.
type Supplier struct {
	Secret bool
	// NamedAsVersion says that the variable's name speaks of a version, so that 1.2.3.4 is one.
	NamedAsVersion bool
	// WasAddress, WasPath and WasOptions describe the repo's own value that it replaces.
	WasAddress, WasPath, WasOptions bool
	// Unsure says that the gate could not work out the text that arrives, and the stretch holds what was supplied.
	Unsure bool
	// IsHost reports whether the inventory has a host of that name or address, and IsGroup a group.
	IsHost, IsGroup func(string) bool
	// IsProtection reports whether a path is that of a file which protects a host, and IsRun whether a task runs it.
	IsProtection, IsRun func(string) bool
	// ScriptsNaming has the commands of the run that may name a file.
	// ScriptsAt has the repo's shell scripts that a program may be, and ScriptsStartedBy those of each program in a script.
	ScriptsNaming, ScriptsAt, ScriptsStartedBy func(string) []string
	// HandedTo, unless it is nil, is set to the first further command at which the text does more than where it was written.
	HandedTo *string
	trail    trail
}

// In returns what a stretch does in a value with some meaning. format is that of the file, for Content.
func (from Supplier) In(meaning catalogue.Meaning, format Format, s Stretch) []Effect {
	return from.finish(append(from.in(meaning, format, s), from.inDocument(meaning, "", s)...), s)
}

// Options is In for further words of a program that a module starts.
func (from Supplier) Options(program string, s Stretch) []Effect {
	line := joined(program+" "+s.before(), s.supplied(), s.after())
	return from.finish(withoutOneValue(from.command(catalogue.Command, line)), s)
}

// Argv is In for a command whose words are already apart.
func (from Supplier) Argv(before []string, s Stretch) []Effect {
	return from.finish(from.argument(s.asArgument(shell.Argument{Before: before})), s)
}

func (from Supplier) finish(effects []Effect, s Stretch) []Effect {
	if from.Unsure {
		effects = withoutOneValue(effects)
	}
	if from.Unsure && from.isVersion(s.supplied()) && s.isWhole() && !slices.Contains(effects, SetsPrivilege) {
		// Wherever in the value it ends up, a version names nothing else.
		effects = nil
	}
	if IsPlain(s.supplied()) {
		effects = append(append(effects, Plain), when(s.supplied() == "http" && strings.HasPrefix(s.after(), "://"), TurnsCheckOff)...)
	} else if name, isLong := strings.CutPrefix(s.supplied(), "--"); isLong && IsPlain(name) && catalogue.Key(name) == catalogue.Bypass {
		effects = append(effects, TurnsCheckOff)
	}
	slices.Sort(effects)
	return slices.Compact(effects)
}

func (from Supplier) in(meaning catalogue.Meaning, format Format, s Stretch) []Effect {
	switch meaning {
	case catalogue.Message:
		return []Effect{OneValue}
	case catalogue.Script, catalogue.LocalScript, catalogue.LikelyScript, catalogue.ForeignScript, catalogue.Command:
		return from.command(meaning, s)
	case catalogue.Content:
		return from.file(format, s)
	case catalogue.LocalFile, catalogue.LocalTemplate:
		// A bare name is looked for in the repo's own folders.
		if !IsPlain(s.Text) || s.Text == "" {
			return path(s)
		}
		return nil
	case catalogue.Connection, catalogue.FactSetting:
		// Any change there is a flow.
		return nil
	case catalogue.Pattern:
		return append(from.text(meaning, s), when(literalPattern().MatchString(s.supplied()) && !strings.HasSuffix(s.before(), `\`), OneValue)...)
	case catalogue.OneValue:
		return append(from.text(meaning, s), OneValue)
	case catalogue.RemotePath:
		return from.in(partOfRemotePath(s), format, s)
	case catalogue.Path, catalogue.LocalPath:
		if from.WasPath && s.Start == 0 && !hasScheme(s.Text) && !strings.Contains(s.supplied(), "..") {
			return []Effect{WholePath}
		} else if !hasScheme(s.Text) {
			return from.pathOnAnyHost(s)
		}
	default:
	}
	isPassword := meaning == catalogue.Password || from.Secret && s.isWhole() && meaning != catalogue.Code && meaning != catalogue.Options
	return append(from.text(meaning, s), when(isPassword && isOneLine(s.supplied()), OneValue)...)
}

// literalPattern is text that a regular expression matches as it is, such as what regex_escape gives.
var literalPattern = lazy.Regexp(`^(?:[\w/:@,=]|\\[[:punct:] ])+$`)

func when(holds bool, effect Effect) []Effect {
	if holds {
		return []Effect{effect}
	}
	return nil
}

// text judges a stretch by the meaning of its value, and by the word that it is in: an address is one wherever it stands.
func (from Supplier) text(meaning catalogue.Meaning, s Stretch) []Effect {
	word := s.word()
	if endsPathOfPlaceholder(s) {
		word = joined(Unknown+word.before(), word.supplied(), word.after())
	}
	if (meaning == catalogue.Check || meaning == catalogue.Bypass) && (isPath(word.value().before()) || word.value().Start > 0 && from.isVersion(word.supplied())) {
		// It is in the name of what is checked, as after gpg --verify.
		meaning = catalogue.NoMeaning
	}
	supplied := word.supplied()
	if meaning == catalogue.Privilege && isPath(word.value().before()) && from.isVersion(supplied) {
		// It is in a folder that the repo names, as an account's home may be.
		meaning = catalogue.Path
	}
	switch {
	case meaning == catalogue.MountOptions && assignedKey(word) != "":
		effects, _ := from.under(assignedKey(word), word)
		return effects
	case meaning == catalogue.Privilege, meaning == catalogue.MountOptions, sharesWithHost(meaning, s), !from.Secret && grantsInSQL(meaning, s):
		return []Effect{SetsPrivilege}
	case meaning == catalogue.Check:
		return when(!isOn(supplied) && supplied != "1", TurnsCheckOff)
	case meaning == catalogue.Bypass:
		return when(!isOff(supplied) && supplied != "0", TurnsCheckOff)
	case meaning == catalogue.Password && word.value().Text == "":
		return []Effect{TurnsCheckOff}
	case (meaning == catalogue.Source || meaning == catalogue.Checksum) && hasScheme(word.before()) && from.isVersion(supplied):
		return from.address(catalogue.Address, word.value())
	case meaning == catalogue.Checksum && strings.Contains(word.before(), "/") && from.isVersion(supplied):
		// It is in the path of a file of sums, at an address that only a run can tell.
		return []Effect{PicksVersion}
	case meaning == catalogue.Checksum:
		return checksum(word)
	case meaning == catalogue.Source:
		return []Effect{NamesSource}
	case meaning == catalogue.Message || meaning == catalogue.Password && from.Secret:
		return nil
	case (meaning == catalogue.Ref || meaning == catalogue.Version) && version(meaning, word) != nil:
		// What is no version is judged as it is anywhere else.
		return version(meaning, word)
	case hasScheme(word.Text):
		return from.address(meaning, word.value())
	case meaning == catalogue.Image:
		return image(word.value())
	case meaning == catalogue.Path || meaning == catalogue.LocalPath || isPath(word.value().Text):
		return from.pathOnAnyHost(word.value())
	case meaning == catalogue.Package:
		return packageName(s.within(" \t\r\n\"',"))
	case meaning == catalogue.PackageVersion:
		return versionOfPackage(supplied)
	case isAddress(meaning) && !hasScheme(s.Text):
		return from.address(meaning, word.value())
	}
	isData := from.Secret || meaning == catalogue.OneValue || meaning == catalogue.Pattern
	return append(from.anywhere(word.value()), when(!isData && ownSetting().MatchString(supplied), AddsSetting)...)
}

// anywhere judges a word at a place that says nothing of it.
func (from Supplier) anywhere(word Stretch) []Effect {
	supplied := word.supplied()
	switch {
	case from.Secret || from.NamedAsVersion && from.isVersion(supplied) && (word.isWhole() || !IsAddress(word.Text)):
		return nil
	case isOneOf(supplied, stageEndings) && word.End == len(word.Text) && !from.WasAddress && strings.HasSuffix(word.before(), ".") && IsPlain(word.Text) &&
		!IsAddress(word.before()):
		return nil
	case strings.ContainsAny(supplied, ",:") && !slices.ContainsFunc(strings.Split(strings.ReplaceAll(supplied, ":", ","), ","), from.isUnlisted):
		return []Effect{NamesHosts}
	case IsAddress(word.Text) && !from.isVersion(supplied), IsAddress(supplied) && word.isWhole(), hasPort(word):
		return from.address(catalogue.NoMeaning, word)
	case slices.ContainsFunc(strings.Split(supplied, ",")[1:], func(item string) bool { return IsAddress(item) && from.isUnlisted(strings.TrimSpace(item)) }):
		return []Effect{NamesAddress}
	case word.Start == 0 && strings.HasPrefix(supplied, "@") && isPath(supplied[1:]), word.Start == 0 && homeFolder().MatchString(supplied):
		// Many programs read the file that follows an @.
		return []Effect{WholePath}
	case from.WasAddress && from.IsHost(supplied):
		return []Effect{NamesHosts}
	case from.WasAddress:
		return []Effect{ReplacesAddress}
	case supplied == "" && word.Text != "" && strings.Trim(word.Text, "*") == "":
		// The pattern now matches everything.
		return []Effect{MeansFolder}
	case from.WasPath && word.Start == 0, strings.Contains("/"+supplied+"/", "/../"), supplied+word.after() == "" && strings.HasSuffix(word.Text, "/"):
		return path(word)
	}
	return nil
}

func (from Supplier) isUnlisted(name string) bool { return !from.IsHost(name) && !from.IsGroup(name) }

func checksum(word Stretch) []Effect {
	digits := strings.TrimLeft(word.supplied()[strings.IndexByte(word.supplied(), ':')+1:], " ")
	switch {
	case hasScheme(word.before()) && isPlainPath(word.supplied()) && strings.Count(word.before(), "/") > 3:
		return []Effect{PicksVersion}
	case digits == "":
		return []Effect{TurnsCheckOff}
	case strings.Trim(digits, "0123456789abcdefABCDEF") == "":
		return []Effect{PicksVersion}
	}
	return []Effect{NamesSource}
}
