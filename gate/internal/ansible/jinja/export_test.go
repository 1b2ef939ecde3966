package jinja

import "github.com/vargate/vargate/gate/internal/ansible/value"

// Render is RenderCounting for a test that has no use for the count.
func (t *Template) Render(env Env) (*value.Value, error) {
	return t.RenderCounting(env, nil, new(Usage))
}
