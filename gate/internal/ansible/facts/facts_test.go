package facts

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/names"
)

func TestGives(t *testing.T) {
	for _, c := range []struct{ subsets, filter, gives, lacks string }{
		{"", "", "local mounts default_ipv4", ""},
		{"!all", "", "local distribution", "mounts default_ipv4"},
		{"!hardware", "", "local", "mounts default_ipv4"},
		{"all !hardware", "", "local default_ipv4", "mounts"},
		{"all !min", "", "mounts", "local env"},
		{"!all !min network", "", "default_ipv4 hostname os_family", "local mounts"},
		{"", "ansible_dist*", "distribution", "os_family"},
		{"", "local", "local", "env"},
	} {
		r := Request{strings.Fields(c.subsets), strings.Fields(c.filter)}
		for fact := range strings.FieldsSeq(c.gives + " " + c.lacks) {
			if got := r.Gives("ansible_" + fact); !IsListed(fact) || got != slices.Contains(strings.Fields(c.gives), fact) {
				t.Errorf("%v gives %s: %v", r, fact, got)
			}
		}
	}
}

func TestEnough(t *testing.T) {
	for filter, want := range map[string]string{"ansible_local": "local", "ansible_distribution*": "distribution", "ansible_mounts": "", "ansible_eth0": ""} {
		if got := strings.Join(Request{Filters: []string{filter}}.Enough(), " "); got != want {
			t.Errorf("%s: got %q, want %q", filter, got, want)
		}
	}
}

// A fact that setup gives must never be reported as missing.
func TestAgainstSetup(t *testing.T) {
	if _, err := exec.LookPath("ansible"); err != nil {
		t.Skip("ansible is not installed")
	}
	for _, subsets := range []string{"!hardware", "all,!min", "!min,network", "virtual,!local,!env", "!all,!min,hardware,!platform"} {
		printed, err := exec.CommandContext(t.Context(), "ansible", "localhost", "-m", "setup", "-a", "gather_subset="+subsets).Output()
		_, result, _ := strings.Cut(string(printed), "=> ")
		var got struct {
			Facts map[string]any `json:"ansible_facts"`
		}
		if err != nil || json.Unmarshal([]byte(result), &got) != nil || len(got.Facts) < 10 {
			t.Fatalf("%s: %v\n%s", subsets, err, printed)
		}
		for fact := range got.Facts {
			if IsListed(fact) && strings.HasPrefix(fact, "ansible_") && !(Request{Subsets: strings.Split(subsets, ",")}).Gives(fact) {
				t.Errorf("%s gives %s", subsets, fact)
			}
			if !strings.HasPrefix(fact, "ansible_") && names.FactClass(fact) == "" && !names.IsModuleFact(fact) {
				t.Errorf("%s gives %s, which is not known as a fact", subsets, fact)
			}
		}
	}
}
