package landing

import (
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
)

func knowingNothing() Supplier {
	isNone := func(string) bool { return false }
	none := func(string) []string { return nil }
	return Supplier{IsHost: isNone, IsGroup: isNone, IsProtection: isNone, IsRun: isNone, ScriptsNaming: none, ScriptsAt: none, ScriptsStartedBy: none}
}

// FuzzScript checks that text which changes a script's syntax, there or where a variable takes it, has nothing that speaks for it.
func FuzzScript(f *testing.F) {
	f.Add("L=/a.log; X=", "'a b'", "; f() { echo \"$1\" | tee $L; }; f $X")
	f.Add("cat <<E | ssh a\nb ", "c", "\nE\n")
	f.Add(": \"${X:=", "a", "}\"; for Y in $X; do Z=(${Y%a}); done; sh -c \"helm upgrade --set a=$Z\"")
	f.Add("X=\"", "", "\"\n[[ $X -eq 1 ]] && sed -i s/a/$X/ b <<E\n$X\nE")
	f.Add("f() { local n; while getopts a:b o; do case $o in a) n=$OPTARG;; esac; done; shift 2; printf '%s %q' $1 $n; }; $(f -a ", "'a;b'", ") | xargs -I{} sh -c 'a $1' _ {}")
	f.Add("set -- --a=", "b", "; while [ $1 ]; do case $1 in --a=*) echo ${1#*=} | read c;; *) shift;; esac; done < <(echo $c | tee a.sh | crontab -)")
	f.Add("param([string]$X)\n$y = \"a ", "b", "$X\"; & $env:X `\n $y | iex")
	f.Add(`a --name b --value=c -p '{"d": ["e", "`, "f", `"], g: h}' 'i=j&k=l --m n'`)
	f.Add("Set-A @{ B = c } /d:e -F:$", "true", "")
	f.Fuzz(func(t *testing.T, before, supplied, after string) {
		from, stretch := knowingNothing(), joined(before, supplied, after)
		for _, effects := range [][]Effect{
			from.In(catalogue.Script, NoFormat, stretch), from.In(catalogue.ForeignScript, NoFormat, stretch),
			from.Parameter("X", []string{before + after}, joined("", supplied, "")),
		} {
			if slices.Contains(effects, AddsSyntax) && slices.Contains(effects, OneValue) {
				t.Errorf("%+v has %v", stretch, effects)
			}
		}
	})
}

func TestTextThatIsHandedToTooManyCommandsNamesAProgram(t *testing.T) {
	var script strings.Builder
	for _, step := range []string{"B=$A", "C=$B", "D=$C", "E=$D", "F=$E"} {
		for _, ending := range "123456" {
			script.WriteString("\n" + step + "." + string(ending))
		}
	}
	effects := knowingNothing().In(catalogue.Script, NoFormat, Stretch{"A=a" + script.String(), 2, 3})
	if !slices.Contains(effects, NamesProgram) {
		t.Errorf("got %v", effects)
	}
}
