package pipeline

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

const (
	playbookProgram = "ansible-playbook"
	// deepestRecursion is the depth from which a function, script or action that keeps calling itself is followed no further.
	deepestRecursion = 8
	// longestParsed bounds what is given to a recursive parser. Anything longer is judged by its lines.
	longestParsed = 256 << 10
)

// scanner holds what the readers of all formats share.
type scanner struct {
	ws    *repo.Workspace
	holes []hole
	found []reachedCommand
	texts map[string]*text
	// outside has the hole of each variable that no file sets.
	outside variables
	// handedOver has the inputs of the reusable workflows that the repo calls. They hold what their callers give them.
	handedOver map[field]bool
	// steps counts the work done for the current file, and callers how many files lie between it and the one being read.
	steps, callers int
	// calls has what is being read, outermost first, and tooDeep says that they have passed their limit.
	calls   []any
	tooDeep bool
}

// text is a file's content, with plain line ends.
type text struct {
	file    *source.File
	content string
}

func (t *text) at(line int) source.Pos { return source.Pos{File: t.file, Line: int32(line)} }

func newScanner(ws *repo.Workspace) *scanner {
	return &scanner{ws: ws, texts: map[string]*text{}, outside: variables{}, handedOver: map[field]bool{}}
}

func (s *scanner) scanFile(path string) error {
	read, certain := s.readerFor(path)
	if read == nil {
		return nil
	}
	t, err := s.load(path)
	if err != nil {
		if certain {
			return err
		}
		return nil
	}
	s.steps = 0
	if read(t); s.tooDeep {
		return source.PipelineDepth.Exceeded(t.at(0))
	}
	if s.steps > source.PipelineSize.Max {
		return source.PipelineSize.Exceeded(t.at(0))
	}
	return nil
}

// readerFor goes by the file's name. It is not certain where only the content can tell.
func (s *scanner) readerFor(path string) (read func(*text), certain bool) {
	if strings.Contains(path, "/host_vars/") || strings.Contains(path, "/group_vars/") {
		return nil, false
	}
	name, extension := strings.ToLower(filepath.Base(path)), filepath.Ext(path)
	isYAML, inRepo := extension == ".yml" || extension == ".yaml", strings.TrimPrefix(path, s.ws.Root)
	switch {
	case isYAML && slices.ContainsFunc(workflowFolders, func(folder string) bool { return strings.HasSuffix(filepath.Dir(path), folder) }):
		return s.readWorkflow, true
	case name == "action.yml" || name == "action.yaml":
		return s.readAction, true
	case isYAML && (strings.Contains(name, "gitlab-ci") || strings.Contains(inRepo, "/.gitlab/") || strings.Contains(inRepo, "/.gitlab-ci")):
		return s.readGitLab, true
	case slices.Contains([]string{".md", ".rst", ".txt", ".j2", ".png"}, extension) || isYAML:
		return nil, false
	case strings.Contains(name, "jenkinsfile") || extension == ".groovy" || extension == ".jenkins":
		return s.readJenkinsfile, true
	case name == "makefile" || name == "gnumakefile" || extension == ".mk":
		return s.readMakefile, true
	case name == "justfile" || name == ".justfile" || extension == ".just":
		return s.readJustfile, true
	case slices.Contains([]string{"", ".sh", ".bash", ".zsh", ".ksh"}, extension):
		return s.readScript, false
	}
	return nil, false
}

var workflowFolders = []string{"/.github/workflows", "/.gitea/workflows", "/.forgejo/workflows"}

func (s *scanner) load(path string) (*text, error) {
	if t := s.texts[path]; t != nil {
		return t, nil
	}
	file, data, err := s.ws.ReadPrivate(path)
	if err != nil {
		return nil, err
	}
	content := strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n")
	t := &text{file, withoutMarks(strings.ToValidUTF8(content, "\uFFFD"))}
	if len(content) <= longestParsed {
		s.texts[path] = t
	}
	return t, nil
}

// loadFirst returns the first of the names that is a file of the repo, or nil.
func (s *scanner) loadFirst(dir string, names ...string) *text {
	for _, name := range names {
		if path := s.ws.Join(dir, name); !hasHole(path) && s.ws.Contains(path) {
			if t, err := s.load(path); err == nil {
				return t
			}
		}
	}
	return nil
}

var shellShebang = lazy.Regexp(`\A#!.*\b(ba|da|z|k|a)?sh\b`)

func isScript(t *text) bool {
	return strings.HasSuffix(filepath.Ext(t.file.Path), "sh") || shellShebang().MatchString(t.content)
}

func (t *text) mentionsAnsible() bool {
	return strings.Contains(t.content, playbookProgram) || strings.Contains(t.content, "vargate")
}

func (s *scanner) readScript(t *text) {
	if isScript(t) && t.mentionsAnsible() {
		s.newShell(newJob(), variables{"0": t.file.Path, workDir: filepath.Dir(t.file.Path)}).run(wholeFile(t), t.content)
	}
}

// spend counts work, and reports whether any more may be done. A step is about one statement, or 64 bytes parsed, or 256 copied.
func (s *scanner) spend(steps int) bool {
	s.steps += steps
	return s.steps <= source.PipelineSize.Max
}

// descend reads what is called, unless that would only go round a recursion again.
func (s *scanner) descend(called any, run func()) {
	if first := slices.Index(s.calls, called); len(s.calls) >= deepestRecursion && first >= 0 && slices.Contains(s.calls[first+1:], called) {
		return
	}
	if s.tooDeep = s.tooDeep || len(s.calls) == source.PipelineDepth.Max; !s.tooDeep && s.spend(1) {
		s.calls = append(s.calls, called)
		run()
		s.calls = s.calls[:len(s.calls)-1]
	}
}

// follow reads another file on behalf of the current one.
func (s *scanner) follow(t *text, run func()) {
	s.callers++
	s.descend(t.file.Path, run)
	s.callers--
}

// folder is where a change of folder leads. What is not a folder of the repo leaves it as it was.
func (s *scanner) folder(from, to string) string {
	for _, base := range []string{from, s.ws.Root} {
		if path := s.ws.Join(base, to); s.ws.IsDir(path) && s.ws.Contains(path) {
			return path
		}
	}
	return from
}
