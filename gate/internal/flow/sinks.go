package flow

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/facts"
)

// The places that matter, as data. Modules and lookups go by their last name, without a collection.

// grammar says what supplied text does to one kind of command line.
type grammar func(shell.Text) []facts.Effect

// commandSink is an argument that is run.
type commandSink struct {
	args    []string
	grammar grammar
}

var commandLine = []string{playbook.FreeForm, "cmd"}

var commandModules = map[string][]commandSink{
	"shell":       {{commandLine, shell.Script}, {[]string{"executable"}, shell.Command}},
	"raw":         {{commandLine, shell.Script}, {[]string{"executable"}, shell.Command}},
	"script":      {{commandLine, shell.Script}, {[]string{"executable"}, shell.Command}},
	"command":     {{commandLine, shell.Command}, {[]string{"argv"}, shell.Command}},
	"expect":      {{[]string{"command"}, shell.Command}},
	"cron":        {{[]string{"job"}, shell.Script}},
	"at":          {{[]string{"command"}, shell.Script}},
	"copy":        {{[]string{"validate"}, shell.Command}},
	"template":    {{[]string{"validate"}, shell.Command}},
	"lineinfile":  {{[]string{"validate"}, shell.Command}},
	"blockinfile": {{[]string{"validate"}, shell.Command}},
	"replace":     {{[]string{"validate"}, shell.Command}},
	"reboot":      {{[]string{"reboot_command"}, shell.Script}, {[]string{"test_command"}, shell.Script}},
	"synchronize": {{[]string{"rsync_path"}, shell.Script}},
	"git":         {{[]string{"executable"}, shell.Command}},
	"pip":         {{[]string{"executable"}, shell.Command}, {[]string{"virtualenv_command"}, shell.Command}},
	"package":     {{[]string{"use"}, shell.Command}},
	"service":     {{[]string{"use"}, shell.Command}},

	"docker_container_exec": {{[]string{"command"}, shell.Command}, {[]string{"argv"}, shell.Command}},
	"k8s_exec":              {{[]string{"command"}, shell.Command}},

	"win_shell":      {{commandLine, shell.Foreign}},
	"win_powershell": {{[]string{"script"}, shell.Foreign}},
	"win_command":    {{commandLine, shell.Command}, {[]string{"argv"}, shell.Command}},
	"psexec":         {{[]string{"executable"}, shell.Command}},
}

// commandLookups run their terms in a shell on the control node.
var commandLookups = strings.Fields("pipe lines")

// namingLookups read whatever variable their terms name.
var namingLookups = strings.Fields("env vars varnames config")

// pathLookups open the files that their terms name, or their file option does.
// The resolver itself guards file, template, first_found and fileglob.
var pathLookups = strings.Fields("password unvault ini csvfile filetree sops")

// pathSink is an argument that names a file of the control node, wherever the task runs.
type pathSink struct {
	arg string
	// folder is where a relative path is looked for, beside the role or playbook.
	folder string
	// unless is a boolean argument that moves the file to the managed host.
	unless string
}

var pathModules = map[string][]pathSink{
	"copy":         {{"src", "files", "remote_src"}},
	"win_copy":     {{"src", "files", "remote_src"}},
	"unarchive":    {{"src", "files", "remote_src"}},
	"uri":          {{"src", "files", "remote_src"}},
	"patch":        {{"src", "files", "remote_src"}},
	"template":     {{"src", "templates", ""}},
	"win_template": {{"src", "templates", ""}},
	"k8s":          {{"template", "templates", ""}, {"src", "files", "remote_src"}},
	"fetch":        {{"dest", "", ""}},
	"net_put":      {{"src", "files", ""}},
	"net_get":      {{"dest", "", ""}},
}

// fileModules read or write what fileArguments name, which matters where they run on the control node.
var (
	fileModules = strings.Fields(`file copy template lineinfile blockinfile replace assemble slurp fetch unarchive archive get_url
		git subversion uri tempfile ini_file xml patch synchronize command shell make read_csv htpasswd known_hosts
		openssh_keypair openssl_privatekey openssl_csr openssl_pkcs12 x509_certificate docker_image aws_s3 s3_object s3_sync`)
	fileArguments = strings.Fields("path dest destfile src chdir file_root privatekey_path csr_path archive_path load_path")
)

// connectionKeywords has each keyword with the variables that beat it.
var connectionKeywords = []struct {
	name      string
	variables []string
}{
	{"remote_user", []string{"ansible_user", "ansible_ssh_user"}},
	{"connection", []string{"ansible_connection"}},
	{"port", []string{"ansible_port", "ansible_ssh_port"}},
	{"become_user", []string{"ansible_become_user"}},
	{"become_method", []string{"ansible_become_method"}},
	{"become_flags", []string{"ansible_become_flags"}},
	{"become_exe", []string{"ansible_become_exe"}},
}

// factSettings are keywords of a play, and arguments of setup.
var factSettings = strings.Fields("fact_path gather_subset")

// protectiveWords make work protective where its name, file, role, tags or module hold one.
// A word that ends in * stands for any that holds it.
var protectiveWords = strings.Fields(`harden* security secure complian* firewall* iptables ip6tables nftables ufw ferm fail2ban
	selinux seboolean sefcontext seport selogin apparmor audit auditd auditing patch patching patches unattended sshd sudo sudoers
	cis stig hipaa fips lockdown aide clamav antivirus malware pam pamd vulnerab* cve openscap oscap ossec`)

// contentlessModules name a file and put nothing in it, so they hand a host no secret.
var contentlessModules = strings.Fields(`file stat find win_file win_stat win_find`)

// tellingWords mark a debug task as one that only speaks of protective work.
var tellingWords = strings.Fields(`show print display output report warn warning note notice debug log inform announce message alert
	summary status result results found skip skipped skipping`)

// weakening is an argument whose value turns a protection off. named says that the task's name argument must be a protective one.
type weakening struct {
	arg    string
	values []string
	named  bool
}

var (
	falseWords = strings.Fields("false no off 0 n f")
	stopping   = []weakening{{"state", []string{"stopped"}, true}, {"enabled", falseWords, true}, {"masked", strings.Fields("true yes"), true}}
	removing   = []weakening{{"state", strings.Fields("absent removed"), true}}
)

var weakeningModules = map[string][]weakening{
	"service": stopping, "systemd": stopping, "systemd_service": stopping, "sysvinit": stopping,
	"package": removing, "apt": removing, "dnf": removing, "yum": removing,
	"selinux":      {{"state", strings.Fields("disabled permissive"), false}},
	"ufw":          {{"state", strings.Fields("disabled reset"), false}},
	"iptables":     {{"policy", []string{"accept"}, false}},
	"win_firewall": {{"state", []string{"disabled"}, false}},
}
