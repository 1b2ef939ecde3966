package integration

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"gopkg.in/yaml.v3"
)

func wantGates(t *testing.T, binary string) {
	t.Helper()
	shop := newShop(t)
	for override, want := range map[string]int{"app_version=2.4.1": 0, "jump_host=10.9.9.9": 1} {
		if output, status := run(t, shop, []string{}, binary, "check", "--", "-i", "inventory.ini", "site.yml", "-e", override); status != want {
			t.Errorf("%s: exit %d, want %d\n%s", override, status, want, output)
		}
	}
}

func TestGoInstallGatesTheShop(t *testing.T) {
	t.Parallel()
	wantGates(t, installed(t))
}

// The release is built from the real config, for this machine alone, and installed by the Action.
func TestReleaseArchiveGatesTheShop(t *testing.T) {
	if _, err := exec.LookPath("goreleaser"); err != nil || testing.Short() {
		t.Skip("needs goreleaser, and a build of its own")
	}
	t.Parallel()
	dist, configFile := filepath.Join(t.TempDir(), "dist"), filepath.Join(t.TempDir(), "goreleaser.yml")
	config := loadYAML[map[string]any](checkout, ".goreleaser.yml")
	config["dist"], config["snapshot"] = dist, map[string]string{"version_template": "1.2.3"}
	build := config["builds"].([]any)[0].(map[string]any)
	build["goos"], build["goarch"] = []string{runtime.GOOS}, []string{runtime.GOARCH}
	writeFile(configFile, string(must(yaml.Marshal(config))))
	succeed(t, checkout, "goreleaser", "release", "--snapshot", "--config", configFile)

	j := newJob(t, "")
	j.server = serveRelease(t, []byte(readFile(dist, archiveName)), readFile(dist, "checksums.txt"))
	j.install(0)
	wantParts(t, j.log, "Downloaded vargate v1.2.3")
	wantParts(t, succeed(t, "", j.outputs["binary"], "--version"), "vargate 1.2.3")
	wantGates(t, j.outputs["binary"])
}
