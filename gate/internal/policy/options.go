package policy

import (
	"errors"
	"fmt"
	"strings"

	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/spelling"
)

// acceptedOption is one item of options. Without a value it accepts any.
type acceptedOption struct {
	name, value string
	anyValue    bool
}

// judgedOptions are those that unsafe-option looks at. Every other option passes as it is.
var judgedOptions = []string{"--connection", "--module-path", "--scp-extra-args", "--sftp-extra-args", "--ssh-common-args", "--ssh-extra-args"}

func parseAcceptedOption(text string) (acceptedOption, error) {
	option := acceptedOption{name: text, anyValue: true}
	if i := strings.IndexAny(text, "= "); i >= 0 {
		option = acceptedOption{name: text[:i], value: text[i+1:]}
	}
	switch near := spelling.Nearest(option.name, judgedOptions); {
	case !strings.HasPrefix(text, "-"):
		return option, errors.New("expected an option with its value, as in --connection=local")
	case option.name == "-c":
		option.name = "--connection"
	case option.name == "-M":
		option.name = "--module-path"
	case near != "" && near != option.name && option.name != "--connection-password-file":
		return option, fmt.Errorf("unknown option %q; did you mean %s?", option.name, near)
	}
	return option, nil
}

func (o acceptedOption) accepts(option evidence.Option) bool {
	return o.name == option.Name && (o.anyValue || o.value == option.Value)
}
