package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// pipes hands documents to Ansible through named FIFOs. An unnamed one would not do: Ansible resolves
// /dev/fd/N to a name, and opens that.
type pipes struct {
	dir   string
	paths []string
	// met has, for each path, a channel that is closed once a reader has met its writer.
	met []chan struct{}
}

// servePipes makes a FIFO for each document in a new private folder under parent.
func servePipes(parent string, documents [][]byte) (*pipes, error) {
	p := &pipes{}
	if len(documents) == 0 {
		return p, nil
	}
	var err error
	if p.dir, err = os.MkdirTemp(parent, "vargate-"); err != nil {
		return nil, fmt.Errorf("cannot make a private folder for the extra vars: %w", err)
	}
	for i := range documents {
		path := filepath.Join(p.dir, fmt.Sprintf("extra-vars-%d", i+1))
		if err := syscall.Mkfifo(path, 0o600); err != nil {
			_ = os.RemoveAll(p.dir)
			return nil, fmt.Errorf("cannot make a named pipe in %s: %w; set TMPDIR to a folder that can hold one", parent, err)
		}
		p.paths = append(p.paths, path)
	}
	for i, document := range documents {
		p.met = append(p.met, make(chan struct{}))
		go p.serve(p.paths[i], document, p.met[i])
	}
	return p, nil
}

// serve writes the document once. The name goes as soon as Ansible has opened it: no task can read it
// again, and Ansible, which reopens a file to quote it in an error, neither hangs nor shows it.
func (p *pipes) serve(path string, document []byte, met chan<- struct{}) {
	pipe, err := os.OpenFile(path, os.O_WRONLY, 0)
	_ = os.Remove(path)
	// This fails until the last pipe has gone.
	_ = os.Remove(p.dir)
	close(met)
	if err != nil {
		return
	}
	// A write fails only if Ansible has gone, and then its exit status tells the story.
	_, _ = pipe.Write(document)
	_ = pipe.Close()
}

// close releases the writers that Ansible never met, and removes what is left.
func (p *pipes) close() {
	for i, path := range p.paths {
		if reader, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
			<-p.met[i]
			_ = reader.Close()
		}
	}
	_ = os.RemoveAll(p.dir)
}
