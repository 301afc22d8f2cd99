package cli

import (
	"errors"
	"io/fs"
	"os"

	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// baselineFlags name a checked-in list of what is proved.
type baselineFlags struct {
	path   string
	update bool
}

func addBaselineFlags(flags *flagSet) *baselineFlags {
	b := &baselineFlags{}
	flags.StringVar(&b.path, "baseline", "", "fail unless what is proved is what this `file` lists")
	flags.BoolVar(&b.update, "update-baseline", false, "write the baseline instead, if everything is proved")
	return b
}

// apply updates the baseline, or adds to r how it differs from that.
func (b *baselineFlags) apply(env *Env, r *pb.Report, howToUpdate string) error {
	switch {
	case b.path == "" && b.update:
		return usagef("--update-baseline needs --baseline")
	case b.path == "":
		return nil
	case b.update && !report.Passed(r):
		r.Errors = append(r.Errors, report.Errorf(nil, "baseline-not-written", "%s was left as it is, because this run fails", b.path))
		return nil
	case b.update:
		env.warnf("Writing %s\n", b.path)
		return report.WriteFile(b.path, report.Baseline(r))
	}
	text, err := os.ReadFile(b.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if differences := report.CompareBaseline(r, b.path, text); len(differences) > 0 {
		differences[len(differences)-1].Hint = "if this is intended, " + howToUpdate
		r.Errors = append(r.Errors, differences...)
	}
	return nil
}
