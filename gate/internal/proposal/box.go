package proposal

import (
	"errors"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/keyvalue"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/source"
)

const boxLabel = "the box"

// Names for words of the box that are not shown, since they may be part of a secret.
const (
	unknownOption = "(an unknown option)"
	bareWord      = "(a word with no -e before it)"
)

var yamlLine = lazy.Regexp(`^[\pL\d_][\pL\d_.-]*:(\s|$)`)

// quotedPair matches -e NAME='SOME WORDS'. A shell would take the quotes off, and Ansible would then cut the value at its first blank.
var quotedPair = lazy.Regexp(`(?:^|\s)(?:-e|--extra-vars)(?:\s+|=)\w+=(?:'[^'"\\]* [^'"\\]*'|"[^'"\\]* [^'"\\]*")`)

// keepQuotes quotes the value a second time, so that one pair of quotes is left for Ansible's reading.
func keepQuotes(pair string) string {
	start := strings.IndexAny(pair, `'"`)
	return pair[:start] + `\"'` + pair[start+1:len(pair)-1] + `'\"`
}

// box reads free text in the first form that fits it.
func (r *reader) box(raw string) error {
	label, text := &source.File{Name: boxLabel}, strings.TrimSpace(raw)
	if len(raw) > source.FileSize.Max {
		return source.FileSize.Exceeded(source.Pos{File: label})
	}
	switch {
	case text == "" || strings.ContainsAny(text[:1], "{@[/."):
		return r.argument(label, text)
	case text[0] == '-':
		return r.boxOfOptions(label, quotedPair().ReplaceAllStringFunc(text, keepQuotes))
	case yamlLine().MatchString(text):
		return r.document(label, []byte(text), "")
	}
	return r.boxOfPairs(label, text)
}

func (r *reader) boxOfOptions(label *source.File, text string) error {
	// A form's text area ends its lines with CRLF, also after a backslash.
	words, balanced := phrase.Shell.Split(strings.ReplaceAll(text, "\r\n", "\n"))
	if !balanced {
		return source.Errorf(source.Pos{File: label}, "a quote is never closed")
	}
	var texts []string
	for rest := (&optionReader{words: words}); len(rest.words) > 0; {
		options, err := boxOptions(rest)
		for _, option := range options {
			switch {
			case option.Name != extraVarsOption:
				r.BoxOptions = append(r.BoxOptions, option)
			case err != nil:
				return source.Errorf(source.Pos{File: label}, "%s", err)
			default:
				texts = append(texts, option.Value)
			}
		}
	}
	if err := r.arguments(boxLabel, texts); err != nil {
		return err
	}
	r.hideOptionValues()
	return nil
}

// boxOptions reads the next word. Whatever it is, it gives at least one option.
func boxOptions(rest *optionReader) ([]Option, error) {
	if !isOption(rest.words[0]) {
		rest.next()
		return []Option{{Name: bareWord}}, nil
	}
	options, err := rest.options()
	if len(options) == 0 {
		options = []Option{{Name: unknownOption}}
	}
	return options, err
}

func (r *reader) boxOfPairs(label *source.File, text string) error {
	words, err := wordsOf(label, text)
	if err != nil {
		return err
	}
	var kept []keyvalue.Word
	for _, w := range words {
		if !strings.HasPrefix(w.Typed, "-") {
			kept = append(kept, w)
			continue
		}
		// Here even -e is out of place, so it does not matter whether the option is complete.
		options, _ := boxOptions(&optionReader{words: []string{phrase.Trim(w.Typed)}})
		r.BoxOptions = append(r.BoxOptions, options...)
	}
	if err := r.pairs(label, kept); err != nil {
		return err
	}
	r.hideOptionValues()
	return nil
}

// hideOptionValues allows for an option being the tail of a secret that was not quoted.
func (r *reader) hideOptionValues() {
	if !slices.ContainsFunc(r.Overrides, func(o *Override) bool { return o.Source == FromBox && len(o.Secrets) > 0 }) {
		return
	}
	for i, option := range r.BoxOptions {
		if option.Value != "" {
			r.BoxOptions[i].Value = value.Hidden
		}
	}
}

// secondReading adds what else the box would set if a pipeline handed its raw text to -e.
func (r *reader) secondReading(raw string) error {
	text := strings.TrimSpace(raw)
	if readAlike := raw == "" || raw == text && strings.ContainsAny(raw[:1], "{@"); readAlike {
		return nil
	}
	second := &reader{Proposal: &Proposal{}, docs: r.docs, source: FromBox}
	label := &source.File{Name: boxLabel}
	err := second.argument(label, raw)
	if (err == nil || rejectedByAnsible(err)) && quotedPair().MatchString(text) && text[0] == '-' {
		// Or it may hand the text to a shell, which keeps no quotes.
		err = second.boxOfOptions(label, text)
	}
	if err != nil && !rejectedByAnsible(err) {
		return err
	}
	second.markOutranked()
	r.addFurther(second.Overrides)
	if len(r.BoxOptions) == 0 {
		r.BoxOptions = second.BoxOptions
		r.hideOptionValues()
	}
	if len(r.Closed) == 0 || r.Closed[len(r.Closed)-1].Source != FromBox {
		r.Closed = append(r.Closed, second.Closed...)
	}
	return nil
}

// addFurther keeps those overrides of the second reading that the first has not shown.
func (r *reader) addFurther(overrides []*Override) {
	first, inSecrets := map[string]*Override{}, map[string]bool{}
	for _, o := range r.Overrides {
		if o.Source == FromBox {
			first[o.Name] = o
			o.namesInsideSecrets(inSecrets)
		}
	}
	for _, o := range overrides {
		if same := first[o.Name]; o.Outranked || !hasEffect(o) || same != nil && isStartOf(o.Given, same.Given) {
			continue
		}
		// The box already counts as a secret in clear, and a plain name is not worth showing part of it.
		if inSecrets[o.Name] && names.Class(o.Name) == names.Plain {
			continue
		}
		o.SecondReading = true
		o.Origins[0].Secret = o.Origins[0].Secret || inSecrets[o.Name]
		r.Overrides = append(r.Overrides, o)
	}
}

// isStartOf is true of a value that is the other, or the other cut at a blank.
func isStartOf(start, whole *value.Value) bool {
	return value.Same(start, whole) || start.Kind == value.String && whole.Kind == value.String && strings.HasPrefix(whole.Text, start.Text+" ")
}

// namesInsideSecrets adds the words of a secret in clear that key=value text would take for names.
func (o *Override) namesInsideSecrets(found map[string]bool) {
	for _, origin := range o.Origins {
		if len(o.Secrets) == 0 || !origin.Secret || origin.Scalar == nil {
			continue
		}
		for field := range strings.FieldsSeq(origin.Scalar.Text) {
			if name, _, isPair := strings.Cut(field, "="); isPair {
				found[name] = true
			}
		}
	}
}

// rejectedByAnsible tells a fault in the text from vargate's own failure to read it, which must not be passed over.
func rejectedByAnsible(err error) bool {
	_, inText := errors.AsType[*source.Error](err)
	return inText || errors.Is(err, keyvalue.ErrUnbalanced) || errors.Is(err, keyvalue.ErrCodePoint)
}

// hasEffect is false for the debris of reading another form as key=value text, such as the name "--extra-vars".
func hasEffect(o *Override) bool {
	return !o.Stray && (isIdentifier(o.Name) || names.Class(o.Name) != names.Plain || anyText(o.Value, jinja.Contains))
}
