package gate_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// eachSource visits the code under internal, tests and their helpers aside, with the folder that it is in.
func eachSource(t *testing.T, visit func(stage, path string, code []byte)) {
	err := filepath.WalkDir("internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testrepo") {
			return err
		}
		code, err := os.ReadFile(path)
		visit(strings.Split(path, "/")[1], path, code)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoStageImportsALaterOne(t *testing.T) {
	stages := strings.Fields("lazy parallel phrase spelling source repo ansible proposal vars plan walk discover evidence policy scaffold launch")
	eachSource(t, func(stage, path string, code []byte) {
		file, err := parser.ParseFile(token.NewFileSet(), path, code, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range file.Imports {
			_, inner, ours := strings.Cut(strings.Trim(imported.Path.Value, `"`), "/gate/internal/")
			other, _, _ := strings.Cut(inner, "/")
			if ours && (slices.Index(stages, other) > slices.Index(stages, stage) || other == "walk" && stage != other) {
				t.Errorf("%s imports %s", path, inner)
			}
		}
	})
}

func TestOnlyRepoOpensFiles(t *testing.T) {
	opens := regexp.MustCompile(`\b(os\.(Open|ReadFile|ReadDir|Stat|Lstat|Readlink|DirFS)|filepath\.(Walk|WalkDir|Glob|EvalSymlinks))\(`)
	eachSource(t, func(stage, path string, code []byte) {
		// launch deals with programs, and with the files that it writes itself.
		if call := opens.Find(code); call != nil && stage != "repo" && stage != "launch" {
			t.Errorf("%s calls %s", path, call)
		}
	})
}

// A circumstance that Rego does not name exempts nothing, so a slip in either spelling would pass unseen.
func TestEveryCircumstanceHasItsExemption(t *testing.T) {
	exemptions, err := os.ReadFile("../policies/exemptions/exemptions.rego")
	if err != nil {
		t.Fatal(err)
	}
	noted := regexp.MustCompile(`\.Note\(.*, ("[a-z-]+")\)`)
	eachSource(t, func(_, path string, code []byte) {
		for _, match := range noted.FindAllSubmatch(code, -1) {
			if !strings.Contains(string(exemptions), string(match[1])+":") {
				t.Errorf("%s notes %s", path, match[1])
			}
		}
	})
}
