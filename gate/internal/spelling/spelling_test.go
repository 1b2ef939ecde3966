package spelling

import "testing"

func TestNearest(t *testing.T) {
	choices := []string{"app_version", "app_env", "run_audit", "exceptions", "id"}
	for word, want := range map[string]string{
		"app_vresion": "app_version", "APP_ENV": "app_env", "except": "exceptions", "app_env": "", "setup_audit": "", "x": "", "": "",
	} {
		if got := Nearest(word, choices); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
