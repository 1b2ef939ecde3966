package gate_test

import (
	"testing"

	"github.com/vargate/vargate/gate/internal/testrepo"
)

func TestUnreadVariablesMayHandAnOverrideOn(t *testing.T) {
	const (
		tasks     = "- debug: {msg: '{{ note | default(1) }}'}\n"
		encrypted = tasks + "-- group_vars/web.yml --\n$ANSIBLE_VAULT;1.1;AES256\n3031"
		dynamic   = tasks + "-- hosts.aws_ec2.yml --\nplugin: amazon.aws.aws_ec2"
	)
	for _, test := range []struct{ repo, pair, want string }{
		{encrypted, "note='two words'", ""},
		{encrypted, "note='a;b'", "unvetted-text"},
		{encrypted, "version=1.2.3", ""},
		{encrypted, "jump=other.example.net", "source-override"},
		{encrypted, "other='two words'", "unvetted-text"},
		{dynamic, "note='a;b'", ""},
		{dynamic, "jump=other.example.net", "source-override"},
		{tasks, "jump=other.example.net", ""},
	} {
		options := command(testrepo.LayOut(t, test.repo))
		if test.repo == dynamic {
			options.Args[1] = "hosts.aws_ec2.yml"
		}
		plain := options
		plain.Args = append([]string{"-e", test.pair}, options.Args...)
		if got := rulesOf(mustCheck(t, plain)); got != "unresolved?" && got != "unknown-variable? unresolved?" && got != "unknown-variable?" {
			t.Errorf("%s from the command: got %q", test.pair, got)
		}
		options.Box = test.pair
		if got := denials(mustCheck(t, options)); got != test.want {
			t.Errorf("%s from the box: want %q, got %q", test.pair, test.want, got)
		}
	}
}
