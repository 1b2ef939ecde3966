// Package settings reads ansible.cfg and the ANSIBLE_* variables that beat it.
package settings

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// Settings are those of Ansible's that bear on variables. Paths are absolute, and defaults are filled in.
type Settings struct {
	// File is nil without an ansible.cfg.
	File *source.File
	// Ignored names the ansible.cfg of a world-writable working folder, which Ansible passes over.
	Ignored string

	Inventory          []string
	InventoryIsDefault bool
	// InventoryPos is where ansible.cfg sets Inventory, if it does.
	InventoryPos source.Pos

	MergeHashes, PrivateRoleVars, InjectFacts, RejectDuplicateKeys bool
	Precedence, RolesPath, CollectionsPath, RunTags, SkipTags      []string
	Transport, Gathering                                           string

	VaultPasswordFile string
	// VaultIdentityList has entries as --vault-id takes them.
	VaultIdentityList []string
	VaultIDMatch      bool

	// Connection has the connection variables that a setting gives a fallback.
	Connection *value.Mapping
	// Gaps has the settings that are set, and that the gate does not model.
	Gaps []value.Gap

	workspace *repo.Workspace
	sections  sections
}

const defaultPrecedence = "all_inventory, groups_inventory, all_plugins_inventory, all_plugins_play, " +
	"groups_plugins_inventory, groups_plugins_play"

// Load reads the settings that ansible-playbook would have in the workspace.
func Load(ws *repo.Workspace) (*Settings, error) {
	s := &Settings{workspace: ws}
	if err := s.readFile(); err != nil {
		return nil, err
	}
	s.loadPaths()
	s.loadVault()
	s.loadTable()
	s.PrivateRoleVars = s.find("DEFAULT_PRIVATE_ROLE_VARS").boolean()
	s.InjectFacts = s.find("INJECT_FACTS_AS_VARS").or("true").boolean()
	s.Precedence = s.find("VARIABLE_PRECEDENCE").or(defaultPrecedence).list()
	s.RunTags = s.find("TAGS_RUN").list()
	s.SkipTags = s.find("TAGS_SKIP").list()
	s.Transport = s.find("DEFAULT_TRANSPORT").or("ssh").unquoted()

	hashes, badHashes := s.find("DEFAULT_HASH_BEHAVIOUR").choice("replace", "merge")
	duplicates, badDuplicates := s.find("DUPLICATE_YAML_DICT_KEY").choice("warn", "error", "ignore")
	gathering, badGathering := s.find("DEFAULT_GATHERING").choice("implicit", "explicit", "smart")
	if err := errors.Join(badHashes, badDuplicates, badGathering); err != nil {
		return nil, err
	}
	s.MergeHashes, s.RejectDuplicateKeys, s.Gathering = hashes == "merge", duplicates == "error", gathering
	return s, nil
}

func (s *Settings) loadPaths() {
	inventory := s.find("DEFAULT_HOST_LIST")
	s.InventoryIsDefault, s.InventoryPos = !inventory.set, inventory.pos
	for entry := range strings.SplitSeq(inventory.or("/etc/ansible/hosts").text, ",") {
		s.Inventory = append(s.Inventory, s.path(inventory, strings.TrimSpace(entry)))
	}
	homeSetting := s.find("ANSIBLE_HOME").or("~/.ansible")
	home := s.path(homeSetting, homeSetting.text)
	s.RolesPath = s.searchPath(s.find("DEFAULT_ROLES_PATH").
		or(home + "/roles:/usr/share/ansible/roles:/etc/ansible/roles"))
	collections := s.find("COLLECTIONS_PATHS")
	s.CollectionsPath = s.searchPath(collections.or(home + "/collections:/usr/share/ansible/collections"))
}

func (s *Settings) loadVault() {
	if file := s.find("DEFAULT_VAULT_PASSWORD_FILE"); file.text != "" {
		s.VaultPasswordFile = s.path(file, file.text)
	}
	s.VaultIdentityList = s.find("DEFAULT_VAULT_IDENTITY_LIST").list()
	s.VaultIDMatch = s.find("DEFAULT_VAULT_ID_MATCH").boolean()
}

// path makes an entry of a setting absolute: from the folder of ansible.cfg if that is where it was written.
func (s *Settings) path(from setting, entry string) string {
	entry = Expand(s.workspace, strings.ReplaceAll(entry, "{{CWD}}", s.workspace.Dir))
	switch {
	case filepath.IsAbs(entry):
		return filepath.Clean(entry)
	case from.pos.File != nil:
		return filepath.Join(filepath.Dir(from.pos.File.Path), entry)
	}
	return filepath.Join(s.workspace.Dir, entry)
}

func (s *Settings) searchPath(from setting) (paths []string) {
	for entry := range strings.SplitSeq(from.text, ":") {
		paths = append(paths, s.path(from, entry))
	}
	return paths
}

// setting is the text of one setting. pos is set only if it comes from the file.
type setting struct {
	name, text string
	set        bool
	pos        source.Pos
}

func (s setting) or(fallback string) setting {
	if !s.set {
		s.text = fallback
	}
	return s
}

func (s setting) unquoted() string {
	if s.pos.File == nil {
		return s.text
	}
	return Unquote(s.text)
}

func (s setting) boolean() bool { return IsYes(s.text) }

// IsYes reports whether text turns a setting or a keyword on.
func IsYes(text string) bool {
	return slices.Contains([]string{"y", "yes", "on", "1", "true", "t"}, strings.ToLower(strings.TrimSpace(text)))
}

func (s setting) list() (items []string) {
	for item := range strings.SplitSeq(s.text, ",") {
		if item = Unquote(strings.TrimSpace(item)); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// choice returns the setting if it is one of choices. The first is the default.
func (s setting) choice(choices ...string) (string, error) {
	if chosen := s.or(choices[0]).unquoted(); slices.Contains(choices, chosen) {
		return chosen, nil
	}
	message := fmt.Sprintf("%s must be one of %s", s.name, strings.Join(choices, ", "))
	if strings.Contains(s.text, "#") {
		message += "; a # after a value does not start a comment"
	}
	return "", source.Errorf(s.pos, "%s", message)
}

// Unquote drops one pair of like quote marks from the ends of text, unless a backslash precedes the last.
func Unquote(text string) string {
	if n := len(text); n > 1 && text[0] == text[n-1] && (text[0] == '"' || text[0] == '\'') && text[n-2] != '\\' {
		return text[1 : n-1]
	}
	return text
}
