package release

import "testing"

func TestParse(t *testing.T) {
	for text, older := range map[string]bool{"2.16": true, "2.18.7": true, "2.19": false, "2.20.3": false} {
		if r, err := Parse(text); err != nil || r.Before(NewTemplating) != older || r.Refuses(NewTemplating) == older {
			t.Errorf("%s: got %v, %v", text, r, err)
		}
	}
	for _, text := range []string{"", "2.2", "2.15", "2.21", "9.2.0", "latest", "2.16\n"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

func TestAnAssumedReleaseRefusesNothingAndRemembersBeingAsked(t *testing.T) {
	newer, older := Both()
	if newer.Refuses(NewTemplating) || newer.Mattered() {
		t.Error("it refuses, or has mattered before any question")
	}
	if newer.Before(NewTemplating) || !older.Before(NewTemplating) || !newer.Mattered() {
		t.Error("it is of the wrong family, or forgot the question")
	}
}
