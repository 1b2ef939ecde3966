package evidence

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// managesProtection is true of a task that protects a host by what it does, whatever it is called.
func managesProtection(task *playbook.Task) bool {
	isGiven := func(given catalogue.Argued) bool { return isArgued(task.Arg(given.Parameter), given) }
	return hasProtectiveModule(task) || slices.ContainsFunc(task.Plugin().ProtectsWith, isGiven) ||
		writesProtection(task) || namesProtection(task) || runsProtection(task)
}

func hasProtectiveModule(task *playbook.Task) bool {
	plugin := task.Plugin()
	// The patch module edits source files.
	return plugin.Is(catalogue.Protects) || plugin.Name != "patch" && saysProtective(withoutResourcePatches(task, plugin.Name))
}

func isArgued(arg *value.Value, given catalogue.Argued) bool {
	return slices.ContainsFunc(playbook.AsList(arg), func(v *value.Value) bool {
		if given.Value == "true" {
			return !slices.Contains(falseWords, strings.ToLower(v.Str()))
		}
		return v.Text == given.Value
	})
}

// setsResourceLimits is true of the tuning that lives under /etc/security for no better reason than history.
func setsResourceLimits(task *playbook.Task) bool {
	file := task.Arg("dest", "path")
	return task.Plugin().Name == "pam_limits" || file != nil && strings.HasPrefix(file.Text, "/etc/security/limits")
}

func writesProtection(task *playbook.Task) bool {
	file := task.Arg("dest", "path")
	return file != nil && task.Plugin().Name != "stat" &&
		(strings.HasPrefix(file.Text, "/etc/") && saysProtective(file.Text) || catalogue.IsProtection(catalogue.File, file.Text))
}

// namesProtection is true of a task that installs, starts or sets something which protects.
func namesProtection(task *playbook.Task) bool {
	names := playbook.AsList(task.Arg("name", "pkg", "key"))
	if task.Plugin().Name == "sysctl" {
		return slices.ContainsFunc(names, func(name *value.Value) bool { return catalogue.IsProtection(catalogue.Sysctl, name.Text) })
	}
	return takesSoftware(task.Plugin()) && slices.ContainsFunc(names, func(name *value.Value) bool { return isProtectiveSoftware(name.Text) })
}

func isProtectiveSoftware(name string) bool {
	protects := func(one string) bool { return saysProtective(one) && !isForBuilding(one) }
	// One text may list several.
	return saysProtective(name) && slices.ContainsFunc(strings.FieldsFunc(name, isBetweenNames), protects) || isKnownSoftware(name)
}

// isForBuilding is true of headers and bindings, such as pam-devel and python3-selinux, and of the tool that edits source files.
func isForBuilding(name string) bool {
	return name == "patch" || slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return word == "dev" || word == "devel" || strings.TrimRight(word, "0123456789") == "python"
	})
}

func isKnownSoftware(name string) bool {
	return catalogue.IsProtection(catalogue.Software, strings.TrimSuffix(strings.TrimSuffix(name, ".service"), ".timer"))
}

// runsProtection goes by the program of each command. One that is marked as changing nothing only looks.
func runsProtection(task *playbook.Task) bool {
	script := task.Arg(catalogue.FreeFormParameter, "cmd")
	if changes := task.Keywords.Get("changed_when"); script == nil || !task.Plugin().Is(catalogue.FreeForm) ||
		changes != nil && slices.Contains(falseWords, strings.ToLower(changes.Str())) {
		return false
	}
	protects := func(program string) bool { return catalogue.IsProtection(catalogue.Program, path.Base(program)) }
	return editsProtection(script.Text) || mentions(script.Text, protects) &&
		slices.ContainsFunc(shell.Commands(withoutJinja(script.Text)), func(words []string) bool { return protects(words[0]) })
}

// editsProtection is true of a script that does no more than lineinfile would, to a file that protects.
func editsProtection(script string) bool {
	if !slices.ContainsFunc(systemFile().FindAllString(script, -1), protectsHost) {
		return false
	}
	script = withoutJinja(script)
	edited := shell.FilesWritten(script)
	for _, words := range shell.Commands(script) {
		if program := path.Base(words[0]); program != "tee" && !catalogue.ProgramPrintsFiles(program) && !catalogue.ProgramPrintsArguments(program) {
			return false
		}
		if words[0] == "sed" && slices.ContainsFunc(words, inPlace().MatchString) {
			edited = append(edited, words[len(words)-1])
		}
	}
	return slices.ContainsFunc(edited, protectsHost)
}

var (
	systemFile = lazy.Regexp(`/etc/[\w./-]+`)
	inPlace    = lazy.Regexp(`^(?:-[Ernsz]*i|--in-place)`)
)

func protectsHost(file string) bool { return isProtectiveFile(file) && !isOfApplication(file) }

// isOfApplication is true of the folder where applications keep their keys and limits.
func isOfApplication(file string) bool { return strings.HasPrefix(file, "/etc/security/") }

// mentions reports whether a script may name such a program. Few do, and the others need no parsing.
func mentions(script string, isSuch func(program string) bool) bool {
	// A quote or a backslash may stand inside a name.
	for word := range strings.FieldsFuncSeq(withoutQuoting.Replace(script), isBetweenNames) {
		// A line may list the address of every host.
		if isNumber := unicode.IsDigit(rune(word[0])) && unicode.IsDigit(rune(word[len(word)-1])); !isNumber && isSuch(word) {
			return true
		}
	}
	return false
}

var withoutQuoting = strings.NewReplacer(`"`, "", "'", "", "\\\n", "", `\`, "")

func isBetweenNames(r rune) bool {
	return r != '.' && r != '-' && r != '_' && r != '+' && isBetweenWords(r)
}

var (
	jinjaExpression = lazy.Regexp(`(?s)\{\{.*?\}\}`)
	jinjaStatement  = lazy.Regexp(`(?sm)\{%.*?%\}|^[ \t]*\{#.*?#\}`)
)

// withoutJinja lets a script parse as it is written, with every branch of its template.
func withoutJinja(script string) string {
	if !strings.Contains(script, "{") {
		return script
	}
	return jinjaStatement().ReplaceAllString(jinjaExpression().ReplaceAllString(script, shell.Unknown), " ")
}

// touchesProtection goes by the path that a step works out, which an override may have picked within /etc.
func touchesProtection(step *plan.Step) bool {
	return step.Plugin().Name != "stat" && slices.ContainsFunc(spellings(step.Arg("dest", "path")), isProtectiveFile)
}

func isProtectiveFile(name string) bool {
	name = path.Clean(name)
	below, inEtc := strings.CutPrefix(name, "/etc/")
	folder, _, _ := strings.Cut(below, "/")
	return inEtc && (saysProtective(folder) || landing.FormatOf("", name) == landing.Keys) || catalogue.IsProtection(catalogue.File, name)
}

// picksAccountsFile is true where an override gives the last name of a file such as /etc/shadow.
func picksAccountsFile(file *vars.Reading) bool {
	return slices.ContainsFunc(file.Value.Alternatives(), func(one *value.Value) bool {
		whole := spelling(one)
		return slices.ContainsFunc(stretchesOf(one, whole, false), func(part supplied) bool {
			return part.end == len(whole) && landing.FormatOf("", part.in(whole).Text) == landing.Keys
		})
	})
}

// managesWorkedOut is true of a step that protects by the file or the software which the repo's own variables name.
func managesWorkedOut(step *plan.Step) bool {
	isOwn := func(arg *vars.Reading) bool { return arg != nil && !arg.Value.HoldsOverride() }
	file, name := step.Arg("dest", "path"), step.Arg("name", "pkg")
	return isOwn(file) && touchesProtection(step) && !slices.ContainsFunc(spellings(file), isOfApplication) ||
		takesSoftware(step.Plugin()) && isOwn(name) && slices.ContainsFunc(spellings(name), func(one string) bool { return isKnownSoftware(one) || saysPlainlyProtective(one) })
}

// mayManageWorkedOut is true of a task that has a template in the place of such a name.
func mayManageWorkedOut(task *playbook.Task) bool {
	name := task.Arg("dest", "path")
	if takesSoftware(task.Plugin()) {
		name = task.Arg("name", "pkg")
	}
	return name != nil && name.Any(jinja.IsTemplate)
}

func takesSoftware(module *catalogue.Plugin) bool {
	return slices.ContainsFunc(module.OffSwitches, func(off catalogue.OffSwitch) bool { return off.OfNamed })
}
