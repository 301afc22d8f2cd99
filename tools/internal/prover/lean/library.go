package lean

import (
	"context"
	"os"
	"path/filepath"
)

const libraryName = "VeripyPreamble"

// inlineRuns is how many runs check the preamble themselves. Compiling it costs about as much as two.
const inlineRuns = 2

// library is the whole preamble for certificates, checked once for many runs. It lasts
// only as long as its Backend, so no proof rests on a file that an earlier process left.
type library struct {
	runs   int
	folder string
}

// prepare is called before each run. It returns the folder to import from, or "" if the run is early.
func (l *library) prepare(ctx context.Context, lean string) (_ string, err error) {
	if l.runs++; l.runs <= inlineRuns || l.folder != "" {
		return l.folder, nil
	}
	if l.folder, err = os.MkdirTemp("", "veripy-lean-"); err != nil {
		return "", err
	}
	if _, err := run(ctx, lean, &source{whole: true}, certificateHeartbeats, "-o", filepath.Join(l.folder, libraryName+".olean")); err != nil {
		l.remove()
		return "", err
	}
	return l.folder, nil
}

func (l *library) remove() {
	_ = os.RemoveAll(l.folder) // nothing depends on it, and it is in the temporary folder
	l.folder = ""
}
