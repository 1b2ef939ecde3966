package builtin

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"html"
	"net/url"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func encodingFilters() map[string]*routine {
	digest := func(algorithm string) *routine {
		return define(transforms, "", func(c *call) *Value { return c.digest(algorithm) }).passing(inert)
	}
	escape := define(cuts, "", func(c *call) *Value { return c.piecewise(c.text(), html.EscapeString, edited) })
	return map[string]*routine{
		"b64encode": define(transforms, "?encoding", b64encode).passing(value.Marks.Encoded),
		"b64decode": define(transforms, "?encoding", b64decode).passing(decodedBy(decodeIfBase64)),
		"urlencode": define(cuts, "", urlencode).passing(inert),
		"urldecode": define(cuts, "", func(c *call) *Value { return c.piecewise(c.self(), urldecode, decodedBy(urldecode)) }).passing(decodedBy(urldecode)),
		"to_uuid":   define(transforms, "?namespace", toUUID).passing(inert),
		"hash":      define(transforms, "?hashtype", func(c *call) *Value { return c.digest(c.textArg("hashtype", "sha1").Text) }).passing(inert),
		"checksum":  digest("sha1"), "sha1": digest("sha1"), "md5": digest("md5"),
		"escape": escape, "e": escape, "forceescape": escape,
	}
}

var hashes = map[string]func() hash.Hash{
	"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
	"sha3_256": func() hash.Hash { return sha3.New256() }, "sha3_512": func() hash.Hash { return sha3.New512() },
}

func (c *call) digest(algorithm string) *Value {
	start := hashes[strings.ToLower(algorithm)]
	if start == nil {
		c.giveUp()
	}
	sum := start()
	sum.Write([]byte(c.text().Text))
	return value.NewString(hex.EncodeToString(sum.Sum(nil)))
}

// wide reports whether the encoding is UTF-16, as PowerShell wants it, and not UTF-8.
func (c *call) wide() bool {
	name := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(c.textArg("encoding", "utf8").Text))
	if name != "utf8" && name != "utf16le" {
		c.giveUp()
	}
	return name == "utf16le"
}

func b64encode(c *call) *Value {
	text := c.text().Text
	data := []byte(text)
	if c.wide() {
		c.reserve(2, len(text))
		data = nil
		for _, unit := range utf16.Encode([]rune(text)) {
			data = binary.LittleEndian.AppendUint16(data, unit)
		}
	}
	return value.NewString(base64.StdEncoding.EncodeToString(data))
}

func b64decode(c *call) *Value {
	data, err := base64.StdEncoding.DecodeString(c.text().Text)
	if err == nil && c.wide() && len(data)%2 == 0 {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(data[2*i:])
		}
		return value.NewString(string(utf16.Decode(units)))
	}
	if err != nil || !utf8.Valid(data) {
		c.giveUp()
	}
	return value.NewString(string(data))
}

func decodeIfBase64(text string) string {
	if data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=")); err == nil && utf8.Valid(data) {
		return string(data)
	}
	return text
}

func escapePath(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(url.QueryEscape(text), "+", "%20"), "%2F", "/")
}

func urlencode(c *call) *Value {
	if c.in.Kind != value.Map && c.in.Kind != value.List {
		return c.piecewise(c.text(), escapePath, inert)
	}
	pairs := c.in.Items
	if c.in.Kind == value.Map {
		pairs = c.pairs(c.in)
	}
	fields := make([]*Value, len(pairs))
	for i, pair := range pairs {
		if len(pair.Items) != 2 {
			c.fail("needs pairs")
		}
		escape := func(side int) *Value { return c.piecewise(c.Str(pair.Items[side]), url.QueryEscape, inert) }
		fields[i] = c.Concat(escape(0), value.NewString("="), escape(1))
	}
	return c.join(fields, value.NewString("&"))
}

// urldecode leaves a broken escape as it is, as Python does.
func urldecode(text string) string {
	var out []byte
	for text = strings.ReplaceAll(text, "+", " "); text != ""; {
		size := 1
		if text[0] != '%' {
			out = append(out, text[0])
		} else if code, err := hex.DecodeString(text[1:min(3, len(text))]); err == nil && len(code) == 1 {
			out, size = append(out, code[0]), 3
		} else {
			out = append(out, '%')
		}
		text = text[size:]
	}
	return strings.ToValidUTF8(string(out), "\ufffd")
}

// ansibleNamespace is the default that the documentation of to_uuid gives.
const ansibleNamespace = "361E6D51-FAEC-444A-9079-341386DA8E2E"

func toUUID(c *call) *Value {
	namespace, err := hex.DecodeString(strings.ReplaceAll(c.textArg("namespace", ansibleNamespace).Text, "-", ""))
	if err != nil || len(namespace) != 16 {
		c.giveUp()
	}
	sum := sha1.Sum(append(namespace, c.text().Text...))
	sum[6], sum[8] = sum[6]&0x0f|0x50, sum[8]&0x3f|0x80
	return value.NewString(fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16]))
}
