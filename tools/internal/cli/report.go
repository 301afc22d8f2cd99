package cli

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/seal"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func init() {
	register(verb{name: "report", usage: "PATH...", summary: "Merge stored reports, and show them as text, SARIF, Markdown or HTML.", setup: setupReport})
}

func setupReport(flags *flagSet) runFunc {
	tree, out := addTreeFlags(flags), addOutputFlags(flags)
	return func(_ context.Context, env *Env, paths []string) error {
		files, err := reportFiles(paths)
		if err != nil {
			return err
		}
		var reports []*pb.Report
		sealed := map[string][]byte{} // by digest
		for _, file := range files {
			r, archive, err := readReport(file)
			if err != nil {
				return err
			}
			if reports = append(reports, r); archive != nil {
				r.Errors = append(r.Errors, archive.Damage...)
				for _, data := range archive.Sources {
					sealed[model.Digest(data)] = data
				}
			}
		}
		r := report.Merge(reports)
		return out.emit(env, r, seal.Lines(r, func(s *pb.Source) ([]byte, error) {
			if data, ok := sealed[s.Digest]; ok {
				return data, nil
			}
			return tree.Source(s)
		}))
	}
}

// reportFiles returns paths, with each folder replaced by the NAME.veripy.json under it.
func reportFiles(paths []string) (files []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		err := filepath.WalkDir(path+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && strings.HasSuffix(file, ".runfiles") {
				return fs.SkipDir
			} else if strings.HasSuffix(file, ".veripy.json") {
				files = append(files, file)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, usagef("no report was given or found")
	}
	return files, nil
}
