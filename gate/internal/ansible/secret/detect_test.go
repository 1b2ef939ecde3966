package secret

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

const random = "Zq7mK2vXp9Lr4TnB8wYc3HdF6sJa1GeU"

// expectKind checks lines of NAME=VALUE.
func expectKind(t *testing.T, want, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		line = strings.NewReplacer("RANDOM", random, `\n`, "\n").Replace(strings.TrimSpace(line))
		name, text, _ := strings.Cut(line, "=")
		if kind, detail := Detect(name, value.NewString(text)); kind != want {
			t.Errorf("%s: got %q (%s), want %q", line, kind, detail, want)
		}
	}
}

func TestSecretsByName(t *testing.T) {
	expectKind(t, "name", `
		db_password=hunter2
		dbPassword=x
		DB-PASSWORD=1234
		dbpassword=letmein
		DBPassword2=letmein
		APIKey=abc
		apikey=abc
		ansible_ssh_pass=abc
		bindpw=abc
		rootpwd=abc
		passwordVariable=maple
		password_for_admin_host=maple
		password_replica=maple-Otter-41
		trust_store_password=1234
		enable_password=cisco
		create_user_password=1234
		client_secret=abc
		k3s_server_token=abc
		secret_key_base=abc
		aws_secret_access_key=/k3JxQ9/mZ2pL7/vB4nR8tY1wC6hD5fG0sA3eU9i
		vault_secret_id=6a174c20-f6de-a53c-74d2-6018fcceff64
		gemini_service_key=RANDOM
		license_key=5f0c9d2e7ab14c6e8d3f1a9b
		erlang_cookie=WKQJZTRBVNXMHGFDLSPY
		mongo_keyfile_content=RANDOM
		sim_pin=1234
		db_password=age:hunter2
		db_password=ENC[hunter2]
		db_password=$ecret
		db_password=/hunter2
		db_password=ab{{cd
		db_password={{ 'hunter2' }}
		db_password={{ 123456 }}
		db_password=x{{ '' }}
		db_password=hunter2{{ suffix }}
		db_password={{ 'hun' ~ 'ter2' }}
		db_password={{ '' | replace('', 'hunter2') }}
		db_password={{ given | default('hunter2') }}
		db_password={{ 'hunter2' | password_hash('sha512') }}
		db_password={{ given if given else 'hunter2' }}
		db_password={% set p = 'hunter2' %}{{ p }}
		db_password={% raw %}hunter2{% endraw %}`)
}

func TestSecretsByShape(t *testing.T) {
	expectKind(t, "shape", `
		x=-----BEGIN RSA PRIVATE KEY-----\nMIIabc\n-----END RSA PRIVATE KEY-----
		x=`+base64.StdEncoding.EncodeToString([]byte("-----BEGIN OPENSSH PRIVATE KEY-----\nabc"))+`
		x=AGE-SECRET-KEY-1`+strings.ToUpper(random)+`
		x=ghp_RANDOM
		x=glpat-RANDOM
		x=sk-proj-RANDOM
		x=xoxb-1234-RANDOM
		x=AKIA`+strings.ToUpper(random[:16])+`
		x={{ y | replace('a', 'ghp_RANDOM') }}
		x=eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.RANDOM
		x=https://hooks.slack.com/services/T01/B02/RANDOM
		x=$6$salt$RANDOM
		x=$2y$10$RANDOM
		x=postgres://app:hunter2@db/app
		x=redis://:1234@cache:6379
		x=amqp://app:p@ss@mq
		x=amqp://me@corp:pass1@mq
		x=postgres://app:hun#ter/2@db/app
		x=postgres://{{ user }}:hunter2@{{ host }}/app
		x=https://RANDOM@git.example.com/a.git
		x=app:hunter2@tcp(db:3306)/app
		x=Server=db;User Id=sa;Password=hunter2;
		x=jdbc:mysql://db/app?user=a&password=hunter2
		x=-Dspring.datasource.password=hunter2 -Xmx1g
		x=--user app --password hunter2
		x=A=1\nAPI_KEY="two words"
		x={"user": "a", "password": "b"}
		x=user: a\npassword: hunter2
		x=Authorization: Bearer abc123
		x=Bearer RANDOM
		x=mysql -u root -phunter2 app
		x=curl -s -u me:hunter2 https://example.com
		token_url=https://example.com/?token=abc123`)
}

func TestLookAlikes(t *testing.T) {
	expectKind(t, "", `
		pass_max_days=90
		token_ttl=3600
		password_file=secrets.txt
		passwordfile=db
		update_password=on_create
		update_root_password=always
		set_boot_pass=0
		secret_name=app-tls
		secret_id=prod/app/db
		image_pull_secret=regcred
		bypass=cache
		passenger=RANDOM
		tokenizer=bert2
		max_context_tokens=128000
		keyspace=courses
		sort_key=name
		s3_key=releases/app-5.1.0_3f9c2ab_42.tar.gz
		cache_key=9fceb02d0ae598e95dc970b74767f19372d61af8
		feature_key=enableNewCheckoutFlow2
		ssh_key_type=ed25519
		ssh_key=ci-deploy-key-2024
		ssh_key=3b:16:bf:e4:8b:00:8b:b8:59:8c:a9:d3:f0:19:45:fa
		upstream_key=F6403F6544A38863DAA0B6E03F01618A51312F3F
		rhel9cis_set_boot_pass=false
		rhel9cis_passwd_complex_option=credits
		rhel9cis_passwd_dcredit=-1
		password_hash=sha512
		proxy_pass=backend
		private_key=~/.ssh/deploy
		private_key=keys/deploy
		private_key=deploy.pem
		private_key={{ dir }}/deploy
		db_password=/run/secrets/db
		db_password=
		db_password=!
		db_password=${DB_PASSWORD}
		db_password=arn:aws:secretsmanager:eu-west-1:1:secret:db
		db_password=ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]
		db_password={{ vault_db_password }}
		db_password={{ vault['db'].password | trim }}
		db_password={{ a }}:{{ b }}
		db_password={{ lookup('env', 'DB_PW') | default('', true) }}
		db_password={{ a if env == 'prod' or env in ['x', 'y'] else b }}
		db_password={{ given | password_hash('sha512') }}
		db_password={{ (master ~ 'db') | hash('sha512') }}
		db_password={% if env == 'prod' %}{{ a }}{% else %}{{ b }}{% endif %}
		authorization=Bearer {{ token }}
		deploy_key=ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIRANDOM ci
		deploy_key=AAAAC3NzaC1lZDI1NTE5AAAAIRANDOM
		wireguard_public_key=RANDOM
		git_sha=86f7e437faa5a7fce15d1ddcb9eaeaea377667b8
		request=6a174c20-f6de-a53c-74d2-6018fcceff64
		image=app@sha256:2e7d2c03a9507ae265ecf5b5356885a53393a2029d241394997265a1a25aefc6
		x=docker://registry:5000/app@sha256:2e7d2c03a9507ae265ecf5b5356885a5
		x=docker://app:v1.2@sha256:2e7d2c03a9507ae265ecf5b5356885a5
		x=ssh://git@example.com:22/app.git
		x=https://example.com:8443/@scope/pkg
		x=postgres://app:{{ db_password }}@db/app
		x=postgres://app:${PW}@db/app
		x=password={{ db_password }} user=app
		x=password= user=app
		x=--password-file /etc/pw --no-password --token-ttl=30
		x=-o PasswordAuthentication=no
		x=mysql -P3306 -p app
		x=reset password: done
		x=rotate token: INC-42
		x=Basic authentication
		x=sk-learn-pipeline-for-the-nightly-build`)
}

func TestKindsOfValue(t *testing.T) {
	for _, c := range []struct {
		v    *value.Value
		want bool
	}{
		{value.NewInt(1234), true},
		{value.NewBool(true), false},
		{value.NewNull(), false},
		{&value.Value{Kind: value.String, Text: "{{hunter2}}", Unsafe: true}, true},
		{&value.Value{Kind: value.Encrypted, Text: "hunter2"}, true},
		{&value.Value{Kind: value.Encrypted, Text: vaultHi}, false},
	} {
		if kind, _ := Detect("password", c.v); (kind != "") != c.want || CouldBe(c.v) != c.want {
			t.Errorf("%s %q: kind %q, CouldBe %v", c.v.Kind, c.v.Text, kind, CouldBe(c.v))
		}
	}
}

func TestGeneratedKeysLookRandom(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ+/"
	numbers := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{letters, letters[:62], letters[:36], "0123456789abcdef"} {
		missed := 0
		for range 1000 {
			key := make([]byte, 32)
			for i := range key {
				key[i] = alphabet[numbers.IntN(len(alphabet))]
			}
			if kind, _ := Detect("service_key", value.NewString(string(key))); kind == "" {
				missed++
			}
		}
		if missed > 20 {
			t.Errorf("missed %d of 1000 keys from %d letters", missed, len(alphabet))
		}
	}
}

func TestNamesAndParameters(t *testing.T) {
	for name, want := range map[string]bool{"apiToken": true, "log_store_password": true, "update_password": false, "service_key": false} {
		if Name(name) != want || PasswordParameter("uri", name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
	if !Suggests("service_key") || Suggests("app_env") {
		t.Error("Suggests should add weak names, and only those")
	}
	if PasswordParameter("ansible.builtin.set_fact", "password") || PasswordParameter("synchronize", "private_key") {
		t.Error("a variable or a path was taken for a password parameter")
	}
}

func TestPlaceholder(t *testing.T) {
	for text, want := range map[string]bool{
		"CHANGE_ME": true, "<your token>": true, "some-password": true, "xxxxxxxx": true, "ffffffffffffffff": true, "1111": false,
		"mysql://app:changeme@db/app": true, "mysql://app:hunter2@example.com/app": false, "hunter2": false, random: false,
	} {
		if Placeholder(value.NewString(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		`url: postgres://{{ user }}:hunter2@db/{{ name }}`: `url: postgres://{{ user }}:<hidden>@db/{{ name }}`,
		`shell: login password=hun;ter2 user={{ u }}`:      `shell: login password=<hidden> user={{ u }}`,
		`  - db_password: two words`:                       `  - db_password: <hidden>`,
		`{user: a, token: "x\"y", b: c}`:                   `{user: a, token: "<hidden>", b: c}`,
		`password: "{{ p | default("hunter2") }}"`:         `password: "<hidden>"`,
		`token=ghp_` + random + ` x`:                       `token=<hidden> x`,
		`url_password: "{{ dbp }}"`:                        `url_password: "{{ dbp }}"`,
		`db_password: !vault |`:                            `db_password: !vault |`,
		`password = <undefined: p>x b`:                     `password = <hidden> b`,
		`when: password == given`:                          `when: password == given`,
	} {
		if got := Redact(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzDetect(f *testing.F) {
	f.Add("dbPassword", `{{ a | d('x') }} a://b:c@d --token "x\" password: {{`)
	f.Fuzz(func(t *testing.T, name, text string) {
		v := value.NewString(text)
		if kind, _ := Detect(name, v); kind == "name" && !CouldBe(v) {
			t.Error("a secret that could not be one")
		}
		Placeholder(v)
		if strings.Contains(Redact(text+" ghp_"+random), "ghp_"+random) {
			t.Error("a token survived")
		}
	})
}

func BenchmarkDetect(b *testing.B) {
	v := value.NewString("https://releases.example.com/app/{{ app_version }}/app.tar.gz")
	for b.Loop() {
		Detect("app_download_url", v)
	}
}

func TestTextThatIsTooLargeToSearchIsHidden(t *testing.T) {
	text := strings.Repeat("https://example.com/$x ", 300_000)
	if kind, _ := Detect("note", value.NewString(text)); kind == "" || Redact(text) != value.Hidden {
		t.Error("it passed for plain text")
	}
	if part := text[:250_000]; Redact(part) != part {
		t.Error("text within the limit was hidden")
	}
}

func TestEveryStemPassesTheQuickTest(t *testing.T) {
	for _, stem := range stems {
		if !mayHoldStem("db" + stem) {
			t.Errorf("a word that holds %q would not be split", stem)
		}
	}
}
