package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

var updateManual = flag.Bool("update", false, "rewrite the output that the manual shows")

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n\\$ ((?:\\w+=\\S+ )*vargate [^\n]*)\n(.*?)```")
	shopBlock    = regexp.MustCompile("(?s)```sh\ncd examples/shop\n(.*?)```")
	manualLink   = regexp.MustCompile(`\]\(([^):]*?)(?:#([\w-]+))?\)`)
)

func manualPages() []string { return append(must(filepath.Glob("../../docs/*.md")), "../../README.md") }

// inShop runs a line of the manual in examples/shop, as it lies in a clone.
func inShop(t *testing.T, line string) (string, int) {
	t.Helper()
	clone := t.TempDir()
	if err := os.CopyFS(clone+"/examples/shop", os.DirFS("../../examples/shop")); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(clone+"/.git", 0o755); err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	words, env := must(shell.Fields(line, func(string) string { return "" })), map[string]string{"HOME": clone}
	for ; words[0] != "vargate"; words = words[1:] {
		name, text, _ := strings.Cut(words[0], "=")
		env[name] = text
	}
	status := execute(t.Context(), process{
		args: words[1:], env: env, dir: clone + "/examples/shop", stdout: &output, stderr: &output,
	})
	return output.String(), status
}

// TestManual runs each console block and compares its output, and runs each block that starts in the shop.
func TestManual(t *testing.T) {
	ran := 0
	for _, page := range manualPages() {
		text := string(must(os.ReadFile(page)))
		current := consoleBlock.ReplaceAllStringFunc(text, func(block string) string {
			line := consoleBlock.FindStringSubmatch(block)[1]
			output, _ := inShop(t, line)
			ran++
			return "```console\n$ " + line + "\n" + output + "```"
		})
		if *updateManual {
			if err := os.WriteFile(page, []byte(current), 0o600); err != nil {
				t.Fatal(err)
			}
		} else if current != text {
			t.Errorf("%s shows other output than vargate gives; run this test with -update", page)
		}
		for _, block := range shopBlock.FindAllStringSubmatch(text, -1) {
			for line := range strings.Lines(block[1]) {
				command, comment, _ := strings.Cut(line, "#")
				if output, status := inShop(t, command); status == exitUndecided || (status == exitDeny) != strings.Contains(comment, "denied") {
					t.Errorf("%s: %s exits %d:\n%s", page, line, status, output)
				}
			}
		}
	}
	if ran == 0 {
		t.Error("the manual has no console block")
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	anchor := strings.NewReplacer(" ", "-", "`", "", ".", "", ",", "", "'", "")
	for _, page := range manualPages() {
		for _, link := range manualLink.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is not there", page, link[1])
			} else if link[2] != "" && !strings.Contains(anchor.Replace(strings.ToLower(string(must(os.ReadFile(target))))), "#-"+link[2]+"\n") {
				t.Errorf("%s links to the heading %s of %s, which is not there", page, link[2], target)
			}
		}
	}
}
