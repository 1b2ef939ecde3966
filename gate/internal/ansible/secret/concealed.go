package secret

import (
	"fmt"
	"io"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// concealed holds a password or a key. It is a function because fmt prints unexported fields by
// reflection, past any method, and reflection cannot see into a closure.
type concealed[T any] func() T

func conceal[T any](held T) concealed[T] { return func() T { return held } }

// Format hides the content under every verb.
func (concealed[T]) Format(state fmt.State, _ rune) { _, _ = io.WriteString(state, value.Hidden) }
