package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// script judges a stretch of a script that a file holds. In a task's own command, a program's name is a flow.
func (from Supplier) script(s Stretch) []Effect {
	return append(from.command(catalogue.Script, s), program(s)...)
}

// shellFile leaves the program aside on a line such as TITLE=My Shop, which only a reader other than a shell could take.
func (from Supplier) shellFile(s Stretch) []Effect {
	if name, _, assigns := strings.Cut(s.Line().Text, "="); assigns && IsPlain(name) && !strings.HasPrefix(s.Text, "#!") {
		return from.command(catalogue.Script, s)
	}
	return from.script(s)
}

func program(s Stretch) []Effect {
	if IsSwitch(s.supplied()) || isNumber(s.supplied()) {
		return nil
	}
	line, _ := s.forShell()
	return when(slices.Contains(shell.Script(line), shell.NamesProgram), NamesProgram)
}

// cronJob finds the schedule and the account that start a line of the system's crontab.
var cronJob = lazy.Regexp(`^\s*(@\w+|[^\s=]+(?:\s+[^\s=]+){4})\s+(\S+)\s`)

func (from Supplier) cronLine(line Stretch) []Effect {
	const scheduleEnd, accountEnd = 3, 5
	switch at, supplied := cronJob().FindStringSubmatchIndex(line.Text), line.supplied(); {
	case line.Start > at[accountEnd]:
		// To cron, a % ends the command.
		if !isOneLine(supplied) || strings.Contains(supplied, "%") {
			return []Effect{AddsSyntax}
		}
		return from.script(line.cut(at[accountEnd], len(line.Text)))
	case line.End <= at[scheduleEnd]:
		return when(strings.Trim(supplied, "0123456789*/,- ") == "" && (line.Start == 0 && line.End == at[scheduleEnd] || !strings.Contains(supplied, " ")), OneValue)
	}
	return []Effect{SetsPrivilege}
}

// ownCronLine is cronLine for an account's own crontab, whose lines name none.
func (from Supplier) ownCronLine(line Stretch) []Effect {
	const scheduleEnd = 3
	if at := cronJob().FindStringSubmatchIndex(line.Text + " "); at != nil && line.Start > at[scheduleEnd] {
		return from.script(line.cut(at[scheduleEnd], len(line.Text)))
	}
	return from.file(NoFormat, line)
}

// instruction judges a stretch of a Dockerfile.
func (from Supplier) instruction(s Stretch) []Effect {
	start := s.Start - s.Line().Start
	for strings.HasSuffix(strings.TrimRight(s.Text[:start], "\r\n"), `\`) {
		start = strings.LastIndexByte(strings.TrimRight(s.Text[:start], "\r\n"), '\n') + 1
	}
	name, _, _ := strings.Cut(s.Text[start:s.Start], " ")
	rest := s.cut(start+len(name), s.End+len(s.Line().after()))
	switch strings.ToUpper(name) {
	case "FROM":
		return image(rest.word())
	case "RUN", "CMD", "ENTRYPOINT":
		return from.script(rest)
	}
	if strings.HasPrefix(rest.word().before(), "--from=") {
		return image(rest.word().value())
	}
	effects, _ := from.under(keyOf(s), s.Line())
	return effects
}

// accountStatement finds the start of a statement of SQL on accounts, where it runs to the end of the text.
var accountStatement = lazy.Regexp(`(?i)(?:^|[;"'])\s*(?:grant|revoke|(?:create|alter|drop)\s+(?:user|role|login))\s[^;]*$`)

// setsServerOption finds a statement of SQL that changes a setting, up to its value.
var setsServerOption = lazy.Regexp(`(?i)\b(?:alter\s[^;]*\sset|set\s+(?:global|persist))\s+[\w.]+\s*(?:=|to)\s*["']?$`)

func grantsInSQL(meaning catalogue.Meaning, s Stretch) bool {
	if meaning != catalogue.Code && !meaning.IsOpen() {
		return false
	}
	lead := strings.ToLower(s.Line().before())
	mentions := func(word string) bool { return strings.Contains(lead, word) }
	return slices.ContainsFunc([]string{"grant ", "revoke ", " user ", " role ", " login "}, mentions) && accountStatement().MatchString(lead)
}
