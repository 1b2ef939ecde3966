package secret

import "strings"

// wordList is words with a space on each side. Constants cost nothing at start-up, as maps would.
type wordList string

func (l wordList) has(word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(string(l), " "+word+" ")
}

// Words of names.
const (
	// notCompounds only happen to hold a stem.
	notCompounds wordList = " bypass compass encompass surpass overpass underpass trespass multipass lowpass highpass " +
		"askpass sshpass lastpass keepass gopass onepassword nopasswd nopass nopassword chpasswd gpasswd getpass " +
		"monkey donkey turkey hockey jockey whiskey hotkey valkey oldpwd "

	// passesOn come before a "pass" that is a verb or a round.
	passesOn wordList = " proxy fastcgi uwsgi grpc scgi first second third single multi two one must should by fsck "

	// secretObjects come before a "secret" that is the name of one, as in Kubernetes.
	secretObjects wordList = " pull tls ssl cert certificate existing external ingress "

	// markers come before a "token" that grants nothing.
	markers wordList = " num initial next page continuation idempotency "

	// pinHolders come before a "pin" that is a password.
	pinHolders wordList = " user admin so hsm token card sim "

	// tokenIssuers come before a "pat" that is a personal access token.
	tokenIssuers wordList = " gh ghcr azure ado devops docker "

	// secretKeys come before a "key" that is always a secret.
	secretKeys wordList = " api secret private priv access encryption encrypt decryption master auth shared preshared unseal "

	// publishedKeys mark, anywhere before it, a key that is meant to be known.
	publishedKeys wordList = " public pub authorized gpg pgp apt rpm repo repository kms "

	// lookupKeys come before a "key" that finds something.
	lookupKeys wordList = " cache sort partition primary foreign hash range object idempotency routing dedup lock state " +
		"project issue site host tag label artifact build "

	// switches come before a secret that is being asked for, counted or acted on.
	switches wordList = " update use enable disable set require required generate no ask prompt has is allow permit " +
		"reset rotate change force skip show hide save create manage check verify validate " +
		"expire lock remove delete max min with without need needs "

	// carriers follow a secret's word and leave it a secret.
	carriers wordList = " value val variable var plain plaintext clear cleartext text raw string str data content contents " +
		"b base encoded hex pem json new old current previous initial default override confirm confirmation again " +
		"prod production staging stage dev test qa live admin root db database master primary secondary " +
		"key secret token password "

	// settingWords follow a secret's word and make the name a setting about it.
	settingWords wordList = " file filename filepath path dir directory folder location src source dest url uri endpoint host port " +
		"name id identifier arn ref reference label annotation namespace version type kind format mode method scheme " +
		"algorithm algo cipher encryption hashing round cost bit byte size length len minlen maxlen min max minimum maximum count limit " +
		"ttl age day hour minute second sec ms time timeout lifetime lifespan duration interval period validity " +
		"expiry expire expiration retention history remember retry retries attempt warn warning " +
		"policy policies complexity complex quality strength rule option opt setting config conf regex pattern char charset class " +
		"enabled enable disabled disable required authentication auth login reset rotation rotate change update lock check " +
		"prompt command cmd script helper program provider backend engine store storage manager driver plugin module package " +
		"env header field param parameter attribute attr claim prefix suffix scope audience issuer owner group username " +
		"permission state status description comment message hint template mount region project role image tag " +
		"fingerprint checksum digest usage pub public cert certificate server strategy exchange dependencies " +
		"query character hostname fqdn service level lockout "
)

// Words of values.
const (
	// noValue are the strings that stand for a boolean or for nothing.
	noValue wordList = " true false yes no on off none null nil ~ "

	// directives say what to do about a secret, under any name.
	directives wordList = " always never on_create on_new_username generate disable disabled "

	// choices are what a switched name takes in place of a secret.
	choices wordList = " auto ask prompt random generated default enabled enable required optional present absent keep skip force y n "

	// algorithms are values such as password_hash takes.
	algorithms wordList = " md5 sha1 sha224 sha256 sha384 sha512 sha-1 sha-256 sha-512 sha256_crypt sha512_crypt md5_crypt " +
		"argon2 argon2i argon2id pbkdf2 pbkdf2_sha256 pbkdf2_sha512 scram-sha-256 ssha512 oauth2 x509 ed25519 aes256 "

	// schemes come before the credentials of an Authorization header.
	schemes wordList = " bearer basic token digest apikey "

	// placeholders are whole values that ask to be replaced.
	placeholders wordList = " todo tbd fixme unset undefined notset empty na secret password pass passwd token key " +
		"test foo bar foobar string value "
)
