package catalogue

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestEverythingBuiltinHasAMeaning(t *testing.T) {
	checked := 0
	for key := range generated().lines {
		kind, name, _ := strings.Cut(key, " ")
		switch {
		case kind == "keyword" && Keyword(name) == NoMeaning:
			t.Errorf("the keyword %s has no meaning", name)
		case !strings.HasPrefix(name, builtin):
		case kind == "lookup" && len(Lookup(name).traits) == 0:
			t.Errorf("the lookup %s has no trait", name)
		case kind == "module":
			for _, parameter := range Module(name).parameters {
				if checked++; parameter.Meaning == NoMeaning {
					t.Errorf("%s of %s has no meaning", parameter.Name, name)
				}
			}
		}
	}
	if checked < 500 {
		t.Errorf("only %d parameters are listed", checked)
	}
}

func TestTheTableUsesOnlyDeclaredWords(t *testing.T) {
	declared, err := os.ReadFile("meaning.go")
	if err != nil {
		t.Fatal(err)
	}
	for key, rows := range reviewed() {
		for _, row := range rows {
			words := slices.Clone(row.traits)
			for _, r := range row.rules {
				words = append(words, Trait(r.meaning))
			}
			for _, word := range words {
				if !bytes.Contains(declared, fmt.Appendf(nil, "= %q", word)) {
					t.Errorf("%s has %q", key, word)
				}
			}
		}
	}
}

func TestMeanings(t *testing.T) {
	for asked, want := range map[string]Meaning{
		"cron value":                                        Script,
		"ansible.legacy.shell _raw_params":                  Script,
		"docker_container_exec argv":                        Command,
		"community.general.lxc_container container_command": LikelyScript,
		"community.general.django_manage command":           Options,
		"file name":                            Path,
		"ufw state":                            Setting,
		"set_fact url":                         Variable,
		"add_host hostname":                    Target,
		"debug msg":                            Message,
		"acme.tools.debug msg":                 NoMeaning,
		"acme.tools.shell cmd":                 Script,
		"acme.tools.release label":             NoMeaning,
		"acme.tools.release validate_certs":    Check,
		"ansible.posix.synchronize mode":       Setting,
		"user password_expire_max":             Privilege,
		"user create_home":                     Setting,
		"community.general.snap dangerous":     Bypass,
		"community.general.npm ignore_scripts": Check,
		"dnf security":                         Setting,
	} {
		module, parameter, _ := strings.Cut(asked, " ")
		if got := Module(module).Parameter(parameter).Meaning; got != want {
			t.Errorf("%s: got %s, want %s", asked, got, want)
		}
	}
	if Module("acme.tools.set_fact").Is(Bookkeeping) || !Module("ansible.builtin.set_fact").Is(Bookkeeping) {
		t.Error("only Ansible's own set_fact is bookkeeping")
	}
}
