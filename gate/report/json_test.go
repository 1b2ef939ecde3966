package report

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
)

func TestJSONHasNoNullLists(t *testing.T) {
	sparse := &gate.Result{Overrides: []gate.Override{{Value: raw("1")}, {Value: raw("1"), Effects: []gate.Effect{{}}}}, Findings: []gate.Finding{{}}}
	for _, result := range []*gate.Result{{}, sparse} {
		if text := renderResult(t, JSON, result); strings.Contains(text, "null") {
			t.Error(text)
		}
	}
	if sparse.Findings[0].Path != nil {
		t.Error("the result was changed")
	}
}

func TestJSONKeepsTextAndNumbersExactly(t *testing.T) {
	text := strings.ToValidUTF8(hostile, "") + "\U000e0041"
	result := everywhere(text)
	result.Overrides[0].Value = raw("1.0")
	var decoded gate.Result
	if err := json.Unmarshal([]byte(renderResult(t, JSON, result)), &decoded); err != nil {
		t.Fatal(err)
	}
	if decoded.Findings[0].Message != text || string(decoded.Overrides[0].Value) != "1.0" {
		t.Errorf("got %q and %s", decoded.Findings[0].Message, decoded.Overrides[0].Value)
	}
}

func TestJSONFailure(t *testing.T) {
	wantText(t, renderFailure(t, JSON, "bad"), "{\n  \"verdict\": \"error\",\n  \"error\": \"bad\"\n}\n")
}
