package evidence

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Protective says which work protects a host. Its fields add to what tasks do and are called.
type Protective struct {
	Roles, Tags []string
	// byItself has whether each task protects by what it does or is called, wherever it stands.
	byItself *lazy.Table[*playbook.Task, bool]
}

// NewProtective adds roles and tags to what counts as protective.
func NewProtective(roles, tags []string) Protective {
	return Protective{roles, tags, new(lazy.Table[*playbook.Task, bool])}
}

func (p Protective) isByItself(task *playbook.Task) bool {
	return p.byItself.Get(task, func() bool {
		return managesProtection(task) || saysProtective(ownName(task)) || titleSaysProtective(task, fileName(task))
	})
}

// protectiveWords make work protective where its name, file, role, tags or module hold one.
// A word that ends in * stands for any that holds it.
var protectiveWords = strings.Fields(`harden* security* secure complian* firewall* iptables ip6tables nftables ufw ferm fail2ban
	selinux seboolean sefcontext seport selogin apparmor audit auditd auditing patch patching patches unattended sshd sudo sudoers
	cis stig hipaa fips lockdown aide clamav antivirus malware pam pamd vulnerab* cve openscap oscap ossec`)

// tellingWords mark a debug task as one that only speaks of protective work.
var tellingWords = strings.Fields(`show print display output report warn warning note notice debug log inform announce message alert
	summary status result results found skip skipped skipping`)

// Work names the protective work that the site's task is part of, or returns "" if it is not.
// Setting a variable, printing a note and the like are not work.
func (p Protective) Work(s vars.Site) string {
	if s.Task == nil || s.Task.Plugin().Is(catalogue.Bookkeeping) && !standsForWork(s.Task) {
		return ""
	}
	return p.named(s)
}

// WorkOf is Work for a step, whose arguments may show more than its task does.
func (p Protective) WorkOf(step *plan.Step) string {
	work := p.Work(step.Site)
	if work == "" && step.Task != nil && !step.Plugin().Is(catalogue.Bookkeeping) && managesWorkedOut(step) {
		return quoteTask(step.Task)
	}
	return work
}

// mayBeWork is true of a site whose steps WorkOf may name.
func (p Protective) mayBeWork(s vars.Site) bool {
	return s.Task != nil && mayManageWorkedOut(s.Task) || p.Work(s) != ""
}

// standsForWork is true of a check that is named as protective, and of a debug task that holds the place of such work.
func standsForWork(task *playbook.Task) bool {
	if task.Module == "assert" {
		return saysProtective(task.Name)
	}
	return task.Module == "debug" && (task.Name == "" || saysProtective(task.Name)) && task.Arg("var") == nil && !says(task.Name, tellingWords...)
}

// keepsLocalFacts is true of a step that only records what was done, in the host's facts.d.
func keepsLocalFacts(step *plan.Step) bool {
	path := step.Arg("dest", "path")
	return path != nil && path.Value.Kind == value.String && strings.Contains(path.Value.Text, "/facts.d")
}

// IsPlainWork is true of work that is protective beyond doubt: by what it does, by the config, or by a word that has no other sense.
func (p Protective) IsPlainWork(step *plan.Step) bool {
	s := step.Site
	if p.Work(s) == "" || weakens(step) || grantsSudo(s.Task) {
		return false
	}
	titles := []string{s.Task.Name, fileName(s.Task), s.Play.Name}
	return managesProtection(s.Task) && !setsResourceLimits(s.Task) || slices.ContainsFunc(s.Tags, p.isTag) ||
		slices.ContainsFunc(s.Roles(), p.isRole) ||
		slices.ContainsFunc(titles, saysPlainlyProtective)
}

// onlyTunes is true of a step that sets limits such as that on open files, and is not called protective. Those on dumps and logins do protect.
func (p Protective) onlyTunes(step *plan.Step) bool {
	return setsResourceLimits(step.Task) && !p.IsPlainWork(step) && !slices.ContainsFunc(slices.Concat(step.Args, step.Templates), func(reading *vars.Reading) bool {
		return slices.ContainsFunc(spellings(reading), func(text string) bool { return says(text, "core", "maxlogins", "maxsyslogins") })
	})
}

func saysPlainlyProtective(text string) bool {
	return saysProtective(strings.Join(slices.DeleteFunc(wordsOf(text), func(word string) bool { return slices.Contains(looseWords, word) }), " "))
}

// isOwnWork leaves aside the play, and whatever in it leads to the task's role.
func (p Protective) isOwnWork(s vars.Site) bool {
	return p.isByItself(s.Task) || slices.ContainsFunc(s.Tags, p.isTag) ||
		slices.ContainsFunc(s.Roles(), p.isRole)
}

func (p Protective) isRole(role string) bool {
	return saysProtective(role) || slices.Contains(p.Roles, role) || slices.Contains(p.Roles, catalogue.BaseName(role)) ||
		slices.ContainsFunc(p.Roles, func(listed string) bool { return catalogue.BaseName(listed) == role })
}

// looseWords also stand in the names of tasks that only build, reach or use something protective.
var looseWords = append(strings.Fields("security sudo pam sshd"), everydayWords...)

func (p Protective) named(s vars.Site) string {
	if s.Task.Plugin().Is(catalogue.Unprotective) && !slices.ContainsFunc(s.Roles(), func(role string) bool { return slices.Contains(p.Roles, role) }) {
		return ""
	}
	for _, role := range slices.Backward(s.Roles()) {
		if p.isRole(role) {
			return "the role " + role
		}
	}
	task := s.Task
	if p.isByItself(task) {
		return quoteTask(task)
	}
	for _, outer := range s.Enclosing() {
		if titleSaysProtective(task, outer.Name) || slices.ContainsFunc(outer.Tags, func(tag *value.Value) bool { return p.isTag(tag.Text) }) || titleSaysProtective(task, fileName(outer)) && outer.Pos.File != s.Play.Pos.File {
			return quoteTask(task)
		}
	}
	if titleSaysProtective(task, s.Play.Name) || titleSaysProtective(task, filepath.Base(s.Play.Pos.FileName())) ||
		slices.ContainsFunc(s.Tags, p.isTag) {
		return quoteTask(task)
	}
	return ""
}

func (p Protective) isTag(tag string) bool {
	return saysProtective(tag) || slices.Contains(p.Tags, tag)
}

// everydayWords have a sense outside protection, as in "apply the hotfix patch" or "create the audit database".
var everydayWords = strings.Fields("patch patches patching audit auditing secure")

// ownName leaves out the words that the task's module shows to have their everyday sense.
func ownName(task *playbook.Task) string {
	editsFile, delivers := task.Arg("dest", "path") != nil, task.Plugin().Is(catalogue.Delivers)
	return strings.Join(slices.DeleteFunc(wordsOf(withoutResourcePatches(task, task.Name)), func(word string) bool {
		return editsFile && word == "patch" || delivers && slices.Contains(everydayWords, word)
	}), " ")
}

var hostName = lazy.Regexp(`\b([a-z0-9-]+\.){2,}(com|org|net|edu|gov|[a-z]{2})\b`)

// titleSaysProtective reads a title above a task. It leaves out the name of a host, as in "Set up security.example.org".
func titleSaysProtective(task *playbook.Task, title string) bool {
	return saysProtective(title) && saysProtective(withoutResourcePatches(task, hostName().ReplaceAllString(title, "")))
}

// withoutResourcePatches leaves out the word for an edit in Kubernetes, if the task makes one.
func withoutResourcePatches(task *playbook.Task, text string) string {
	if strings.HasPrefix(task.Plugin().Name, "k8s") {
		return strings.ReplaceAll(strings.ToLower(text), "patch", "")
	}
	return text
}

func quoteTask(task *playbook.Task) string {
	if task.Name == "" || task.Pos.File.Decrypted {
		return "the " + catalogue.BaseName(task.Module) + " task"
	}
	return `the task "` + task.Name + `"`
}

// fileName is the task's file, with the folders that it has under tasks/.
func fileName(task *playbook.Task) string {
	name := task.Pos.FileName()
	if i := strings.LastIndex(name, "tasks/"); i >= 0 {
		return name[i:]
	}
	return filepath.Base(name)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), isBetweenWords)
}

var protectiveTable = sync.OnceValues(func() (whole map[string]bool, stems []string) {
	for _, known := range protectiveWords {
		if stem, open := strings.CutSuffix(known, "*"); open {
			stems = append(stems, stem)
		} else {
			lazy.Put(&whole, known, true)
		}
	}
	return whole, stems
})

func saysProtective(text string) bool {
	whole, stems := protectiveTable()
	text = strings.ToLower(text)
	for word := range strings.FieldsFuncSeq(text, isBetweenWords) {
		if whole[word] {
			return true
		}
	}
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(text, stem) })
}

func isBetweenWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func says(text string, known ...string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool { return slices.Contains(known, word) })
}
