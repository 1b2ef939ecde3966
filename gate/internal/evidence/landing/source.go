package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/lazy"
)

var (
	versionStart = lazy.Regexp(`^v?\d+(\.\d+|\.x$|$)`)
	// packageVersion may have an epoch or the sign of a range, and ends in a wildcard at most.
	packageVersion = lazy.Regexp(`^(\d+:\w|[~^]\d|\w)[\w.+~-]*\*?$`)
	hasEpoch       = lazy.Regexp(`^\d+:\d`)
	imageDigest    = lazy.Regexp(`^sha\d+:[0-9a-f]+$`)
)

var versionOfAPI = lazy.Regexp(`^v\d{1,3}(?:(?:alpha|beta)\d{0,2})?$`)

// isVersion is true of text that starts as 1.2 does, and of a number, a commit or v2 in a variable that is named as a version.
func (from Supplier) isVersion(text string) bool {
	if from.NamedAsVersion && text != "" && (text == "latest" || strings.Trim(text, "0123456789abcdef") == "" || versionOfAPI().MatchString(text)) {
		return true
	}
	return IsPlain(text) && versionStart().MatchString(text) && strings.Contains(text, ".") &&
		(!IsAddress(text) || from.NamedAsVersion && strings.Trim(text, "0123456789.") == "")
}

// IsVersionSomewhereIn reports whether a stretch is VersionSomewhere.
func (from Supplier) IsVersionSomewhereIn(s Stretch) bool {
	return from.Unsure && from.NamedAsVersion && from.isVersion(s.supplied())
}

// isPullRequest is true of a ref that anyone who can propose a change can create: one outside the branches and tags.
func isPullRequest(ref string) bool {
	names := strings.Split(strings.ToLower(strings.TrimLeft(ref, "+/")), "/")
	for i, name := range names[:len(names)-1] {
		next := names[i+1]
		if name == "refs" && !isOneOf(next, "heads tags") || isOneOf(name, "pull pulls pr merge-requests pull-requests changes") && (isNumber(next) || next == "*") {
			return true
		}
	}
	return false
}

// holdsProposedCode is true of the path of an address up to the number of a pull request, where that gives its code and not its page.
func holdsProposedCode(upTo, next string) bool {
	names := strings.Split(upTo, "/")
	number, ending, _ := strings.Cut(names[len(names)-1], ".")
	next, _, _ = strings.Cut(next, ".")
	return len(names) > 1 && isPullRequest(strings.ReplaceAll(names[len(names)-2], "_", "-")+"/"+number) && (isOneOf(ending, "patch diff") || isOneOf(next, "head merge from"))
}

// version judges a stretch where a version or a ref is wanted.
func version(meaning catalogue.Meaning, s Stretch) []Effect {
	switch {
	case slices.ContainsFunc(strings.Split(s.Text, ":"), isPullRequest):
		return []Effect{NamesPullRequest}
	case meaning == catalogue.Ref && strings.Contains(s.supplied(), ":"):
		// No ref has a colon, so git takes it for host:path, or for a ref to overwrite.
		return []Effect{NamesSource}
	}
	return when(isPlainPath(s.supplied()) || packageVersion().MatchString(s.supplied()), PicksVersion)
}

// packageName tells a package's version from its name, as in shop==1.2, shop@1.2 and php8.3-fpm.
func packageName(s Stretch) []Effect {
	name, supplied := strings.TrimLeft(s.before(), "@"), s.supplied()
	switch {
	case name == "":
		return []Effect{NamesPackage}
	case supplied == "":
		return nil
	case strings.ContainsAny(name, "=@~<>"):
		return versionOfPackage(supplied)
	case strings.HasPrefix(supplied, "=") && packageVersion().MatchString(strings.TrimLeft(supplied, "=")):
		return []Effect{PicksVersion}
	case hasEpoch().MatchString(supplied) && strings.HasSuffix(name, "-") && packageVersion().MatchString(supplied),
		versionStart().MatchString(strings.TrimPrefix(supplied, "-")) && packageVersion().MatchString(strings.TrimPrefix(supplied, "-")):
		return []Effect{PicksVersion}
	}
	return []Effect{NamesPackage}
}

func versionOfPackage(text string) []Effect {
	if packageVersion().MatchString(text) {
		return []Effect{PicksVersion}
	}
	// In place of a version, npm takes owner/repo or npm:other.
	return when(strings.ContainsAny(text, `/\:@`), NamesPackage)
}

// image tells an image's tag or digest from its name.
func image(s Stretch) []Effect {
	last := s.before()[strings.LastIndexByte(s.before(), '/')+1:]
	switch isTag := strings.ContainsAny(last, ":@"); {
	case strings.Contains(s.supplied()+s.after(), "/"):
		return []Effect{NamesImage}
	case !isTag && strings.Trim(last, "v") != "" && isDottedNumber(strings.TrimPrefix(s.supplied(), "v")):
		// A machine's image has its version in its name, as ubuntu-kube-v1.27.4 has.
		return []Effect{PicksVersion}
	case !isTag:
		return []Effect{NamesImage}
	}
	tag, digest, pinned := strings.Cut(s.supplied(), "@")
	return when(imageDigest().MatchString(tag) || IsPlain(tag) && (!pinned || imageDigest().MatchString(digest)), PicksVersion)
}
