package landing

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
)

var (
	trailScripts = flag.Int("trail.scripts", 150, "how many random scripts to compare with bash")
	trailSeed    = flag.Uint64("trail.seed", 1, "the seed of those scripts")
)

// handovers each set OUT, from IN or from something else. FN is a name for a function or a file.
var handovers = strings.Split(`OUT=$IN
eval 'OUT=$IN'
eval "OUT=\$IN"
export OUT=$IN
: "${OUT:=$IN}"
OUT=${UNSET:-$IN}
OUT=${UNSET:-"$IN"}
OUT=${IN:+$IN}
OUT+=$IN
OUT=${IN,,}
case $IN in *) OUT=$IN;; esac
declare -A FN=([key]="$IN"); OUT=${FN[key]}
FN() { set -- other "$IN"; OUT=$2; }; FN
OUT=$(echo "$IN" | tr A-Z a-z)
OUT=$(echo other "$IN" | cut -d' ' -f2)
read -r _ OUT <<< "other $IN"
FN() { cat; }; OUT=$(echo "$IN" | FN)
echo "OUT='$IN'" > FN.env; . ./FN.env
eval "$(printf 'OUT=%q' "$IN")"
OUT=$(bash -s "$IN" <<'END'⏎echo "$1"⏎END⏎)
OUT=$(FN=$IN bash <<'END'⏎echo "$FN"⏎END⏎)
OUT=$(echo "$IN" | xargs -I{} echo {})
OUT=$(echo "$IN" | xargs -n1 sh -c 'echo "$1"' _)
FN() { FNa "$@"; }; FNa() { OUT=$2; }; FN other "$IN"
FN() { echo "$1"; }; OUT=$(FN "$(FN "$IN")")
FN() { OUT=${@: -1}; }; FN other "$IN"
FN() { OUT=${@:2}; }; FN other "$IN"
OUT=${IN:-other}
FN() { OUT=$(cat); }; FN <<< "$IN"
OUT=$(echo "$IN" | { FN=$(cat -); echo "$FN"; })
[[ $IN =~ ^(.*)$ ]] && OUT=${BASH_REMATCH[1]}
[[ $IN =~ ^(.*)$ ]]; [[ other =~ ^(.*)$ ]]; OUT=${BASH_REMATCH[1]}
FN() { OUT=${!#}; }; FN other "$IN"
FN() { read -r OUT; }; FN <<< "$IN"
FN() { local own; read -r own; echo "$own"; }; OUT=$(echo "$IN" | FN)
FN() { while [ $# -gt 0 ]; do if [ "$1" = -a ]; then OUT=$2; elif [ "$1" = -b ]; then :; fi; shift 2; done; }; FN -b other -a "$IN"
FN() { while [ $# -gt 0 ]; do if [ "$1" = -a ]; then OUT=$2; elif [ "$1" = -b ]; then :; fi; shift 2; done; }; FN -b "$IN" -a other
FN() { while [ $# -gt 0 ]; do [[ $1 == "-a" ]] && { shift; OUT=$1; }; shift; done; }; FN -b other -a "$IN"
OUT=$(echo "$IN")
OUT=$(echo "$IN" >&2; echo other)
OUT=$(printf '%s\n' "$IN" | cat)
OUT=$(basename "/a/$IN")
OUT=$(cat <<END⏎$IN⏎END⏎)
OUT=$(echo "$IN" | while read -r FN; do echo "$FN"; done)
OUT=$(echo "$IN" | xargs echo)
OUT=$({ echo "$IN"; } | tee /dev/null)
OUT=$(sh -c 'echo "$1"' _ "$IN")
OUT=$(sh -c 'echo "$1"' _ other "$IN")
OUT=$(FN=$IN sh -c 'echo "$FN"')
OUT=$(env FN="$IN" sh -c 'echo "$FN"')
read -r OUT <<< "$IN"
read -r OUT < <(echo "$IN")
printf -v OUT %s "$IN"
for OUT in "$IN"; do :; done
FN=("$IN"); OUT=${FN[0]}
echo "$IN" > FN.txt; OUT=$(cat FN.txt)
echo "$IN" | tee FN.txt > /dev/null; read -r OUT < FN.txt
echo "$IN" > FN.txt; echo other > FN.log; OUT=$(< FN.log)
FN() { echo "$1"; }; OUT=$(FN "$IN")
FN() { echo "$1"; }; FN "$IN" > /dev/null; OUT=$(FN other)
FN() { echo "$IN"; }; OUT=$(FN)
FN() { local own=$2; OUT=$own; }; FN other "$IN"
FN() { local own=$2; OUT=$own; }; FN "$IN" other
FN() { shift; OUT=$1; }; FN other "$IN"
FN() { shift; OUT=$1; }; FN "$IN" other
FN() { for OUT; do :; done; }; FN "$IN"
FN() { local OPTIND; while getopts a:b: o; do case $o in a) OUT=$OPTARG;; esac; done; }; FN -b other -a "$IN"
FN() { local OPTIND; while getopts a:b: o; do case $o in a) OUT=$OPTARG;; esac; done; }; FN -b "$IN" -a other
FN() { local OPTIND; while getopts a: o; do :; done; shift $((OPTIND - 1)); OUT=$1; }; FN -a other "$IN"
FN() { while [ $# -gt 0 ]; do case $1 in -a) OUT=$2; shift;; -b) shift;; esac; shift; done; }; FN -b other -a "$IN"
FN() { while [ $# -gt 0 ]; do case $1 in -a) OUT=$2; shift;; -b) shift;; esac; shift; done; }; FN -b "$IN" -a other
FN() { local a; for a in "$@"; do case $a in --in=*) OUT=${a#*=};; esac; done; }; FN --in="$IN"`, "\n")

// randomScript has what follows the supplied text, and ends in a command that is given $LAST.
func randomScript(random *rand.Rand, last string) string {
	var lines []string
	for i := range 1 + random.IntN(4) {
		names := strings.NewReplacer("OPTIND", "OPTIND", "IN", fmt.Sprint("V", i), "OUT", fmt.Sprint("V", i+1), "FN", fmt.Sprint("fn", i), "⏎", "\n")
		line := names.Replace(handovers[random.IntN(len(handovers))])
		if random.IntN(4) == 0 {
			line = fmt.Sprintf("around%d() {\n%s\n}\naround%[1]d", i, line)
		}
		lines = append(lines, line)
	}
	return "\n" + strings.Join(append(lines, strings.ReplaceAll(last, "LAST", fmt.Sprint("V", len(lines)))), "\n") + "\n"
}

func TestTextIsFollowedAsBashHandsItOn(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not installed")
	}
	random, arrivals := rand.New(rand.NewPCG(*trailSeed, 0)), 0
	for i := range *trailScripts {
		supplied, last := "typed", `pip install "$LAST"`
		if i%2 == 1 {
			supplied, last = "'a;typed'", `eval "true $LAST"`
		}
		script := joined("V0=", supplied, randomScript(random, last))
		bash := exec.CommandContext(t.Context(), "bash", "-c", "typed() { echo arrived; }; pip() { \"$2\"; }; other() { :; }\n"+script.Text)
		bash.Dir = t.TempDir()
		output, err := bash.Output()
		if err != nil {
			t.Fatalf("%v in\n%s", err, script.Text)
		}
		arrives, effects := string(output) == "arrived\n", knowingNothing().In(catalogue.Script, NoFormat, script)
		if arrives {
			arrivals++
		}
		// More than a plain word may lack a reason though it does not arrive.
		isPlain, isGuarded := slices.Contains(effects, Plain), slices.Contains(effects, NamesPackage) || slices.Contains(effects, NamesProgram)
		if passes := !isGuarded && (isPlain || slices.Contains(effects, OneValue)); passes == arrives && (arrives || isPlain) {
			t.Errorf("bash prints %q, and the gate finds %v in\n%s", output, effects, script.Text)
		}
	}
	if arrivals < *trailScripts/4 {
		t.Errorf("the text arrives in only %d scripts", arrivals)
	}
}
