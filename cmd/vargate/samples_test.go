package main

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"filippo.io/age"
	"filippo.io/age/armor"

	"github.com/vargate/vargate/gate"
)

// sampleRepo is a small repo and the commands to try on it. In a file it starts with "== NAME",
// then has a "> " line for each command, a playbook or the tasks of one, and any files under "-- PATH --".
type sampleRepo struct {
	name, body string
	lines      []string
}

// lastTask ends the play of a sampleRepo.
const lastTask = "The end"

func loadRepos(t *testing.T, path string) (repos []sampleRepo) {
	for _, text := range strings.Split("\n"+string(must(os.ReadFile(path))), "\n== ")[1:] {
		var repo sampleRepo
		repo.name, repo.body, _ = strings.Cut(text+"\n", "\n")
		for strings.HasPrefix(repo.body, "> ") {
			var line string
			line, repo.body, _ = strings.Cut(repo.body[2:], "\n")
			repo.lines = append(repo.lines, line)
		}
		repos = append(repos, repo)
	}
	if len(repos) == 0 {
		t.Fatalf("%s has no repo", path)
	}
	return repos
}

func (r sampleRepo) testCase() testCase {
	bodies := sectionLine.Split(r.body, -1)
	play := "- hosts: web\n  tasks:\n"
	for line := range strings.Lines(bodies[0] + "- {name: " + lastTask + ", ping: }\n") {
		play += "    " + line
	}
	if strings.HasPrefix(bodies[0], "- hosts:") || strings.HasPrefix(bodies[0], "- import_playbook:") {
		play = bodies[0]
	}
	files := map[string]string{"site.yml": play, "hosts.ini": "[web]\nweb1\nweb2\n[db]\ndb1\n", "ansible.cfg": "[defaults]\ninventory = hosts.ini\n"}
	for i, match := range sectionLine.FindAllStringSubmatch(r.body, -1) {
		files[match[1]] = bodies[i+1]
	}
	return testCase{Files: files}
}

// seeded gives each name its own fixed numbers, so that a new sample changes no other.
func seeded(name string, index int) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, name, index))))
}

func mustDo(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// quoted writes words for a shell.
func quoted(words []string) string {
	var text []string
	for _, word := range words {
		text = append(text, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
	}
	return strings.Join(text, " ")
}

var (
	ageIdentity = must(age.GenerateX25519Identity())
	rightKeys   = map[string]string{"vault": "right", "age": ageIdentity.String()}
	wrongKeys   = map[string]string{"vault": "wrong", "age": must(age.GenerateX25519Identity()).String()}
)

// giveKeys hands the process a vault password and an age key, unless keys is nil.
func giveKeys(t *testing.T, p process, keys map[string]string) {
	if keys != nil {
		file := filepath.Join(p.env["HOME"], "vault-password")
		mustDo(t, os.WriteFile(file, []byte(keys["vault"]), 0o600))
		maps.Copy(p.env, map[string]string{"ANSIBLE_VAULT_PASSWORD_FILE": file, "VARGATE_AGE_IDENTITY": keys["age"]})
	}
}

var markedText = regexp.MustCompile(`(?s)<<(vault|age)(-file)? (.*?)>>`)

// encryptMarked replaces <<vault TEXT>> and <<age TEXT>> by one value, and <<vault-file TEXT>> and <<age-file TEXT>> by a file's content.
func encryptMarked(text string) string {
	return markedText.ReplaceAllStringFunc(text, func(marked string) string {
		match := markedText.FindStringSubmatch(marked)
		switch plain := []byte(match[3]); match[1] + match[2] {
		case "vault":
			return "!vault " + strconv.Quote(vaulted(plain))
		case "vault-file":
			return vaulted(plain)
		case "age":
			return must(gate.Encrypt(plain, []string{ageIdentity.Recipient().String()}))
		default:
			return ageFile(plain)
		}
	})
}

func vaulted(plain []byte) string {
	salt := sha256.Sum256(plain)
	keys := must(pbkdf2.Key(sha256.New, rightKeys["vault"], salt[:], 10_000, 80))
	padding := aes.BlockSize - len(plain)%aes.BlockSize
	sealed := slices.Concat(plain, bytes.Repeat([]byte{byte(padding)}, padding))
	cipher.NewCTR(must(aes.NewCipher(keys[:32])), keys[64:]).XORKeyStream(sealed, sealed)
	mac := hmac.New(sha256.New, keys[32:64])
	mac.Write(sealed)
	return fmt.Sprintf("$ANSIBLE_VAULT;1.1;AES256\n%x\n", fmt.Sprintf("%x\n%x\n%x", salt, mac.Sum(nil), sealed))
}

func ageFile(plain []byte) string {
	var file strings.Builder
	armored := armor.NewWriter(&file)
	sealed := must(age.Encrypt(armored, ageIdentity.Recipient()))
	must(sealed.Write(plain))
	must(0, sealed.Close())
	must(0, armored.Close())
	return file.String()
}
