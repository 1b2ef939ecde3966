package evidence

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Protective says which work protects a host. Its fields add to what names and modules say.
type Protective struct {
	Roles, Tags []string
}

// protectiveWords make work protective where its name, file, role, tags or module hold one.
// A word that ends in * stands for any that holds it.
var protectiveWords = strings.Fields(`harden* security secure complian* firewall* iptables ip6tables nftables ufw ferm fail2ban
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

func (p Protective) named(s vars.Site) string {
	for _, role := range slices.Backward(s.Roles()) {
		if saysProtective(role) || slices.Contains(p.Roles, role) || slices.Contains(p.Roles, catalogue.BaseName(role)) ||
			slices.ContainsFunc(p.Roles, func(listed string) bool { return catalogue.BaseName(listed) == role }) {
			return "the role " + role
		}
	}
	task := s.Task
	if saysProtective(ownName(task)) || managesProtection(task) {
		return quoteTask(task)
	}
	for _, outer := range s.Enclosing() {
		if saysProtective(outer.Name) || slices.ContainsFunc(outer.Tags, func(tag *value.Value) bool { return p.isTag(tag.Text) }) || saysProtective(fileName(outer)) && outer.Pos.File != s.Play.Pos.File {
			return quoteTask(task)
		}
	}
	if saysProtective(fileName(task)) || saysProtective(s.Play.Name) || saysProtective(filepath.Base(s.Play.Pos.FileName())) ||
		slices.ContainsFunc(s.Tags, p.isTag) {
		return quoteTask(task)
	}
	return ""
}

func (p Protective) isTag(tag string) bool {
	return saysProtective(tag) || slices.Contains(p.Tags, tag)
}

// ownName leaves out the word "patch" where the task edits a file.
func ownName(task *playbook.Task) string {
	if task.Arg("dest", "path") == nil {
		return task.Name
	}
	return strings.Join(slices.DeleteFunc(wordsOf(task.Name), func(word string) bool { return word == "patch" }), " ")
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

// managesProtection is true of a task whose module is protective, or that installs, starts or configures something which is.
func managesProtection(task *playbook.Task) bool {
	module := catalogue.BaseName(task.Module)
	if path := task.Arg("dest", "path"); path != nil && strings.HasPrefix(path.Text, "/etc/") && module != "stat" && saysProtective(path.Text) {
		return true
	}
	if slices.ContainsFunc(task.Plugin().OffSwitches, func(off catalogue.OffSwitch) bool { return off.OfNamed }) && (task.Arg("security") != nil ||
		slices.ContainsFunc(playbook.AsList(task.Arg("name", "pkg")), func(name *value.Value) bool { return saysProtective(name.Text) })) {
		return true
	}
	// The patch module edits source files.
	return module != "patch" && saysProtective(module)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func saysProtective(text string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool {
		return slices.ContainsFunc(protectiveWords, func(known string) bool {
			stem, open := strings.CutSuffix(known, "*")
			return word == stem || open && strings.Contains(word, stem)
		})
	})
}

func says(text string, known ...string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool { return slices.Contains(known, word) })
}
