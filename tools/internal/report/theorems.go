package report

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/veripy/rules_veripy/tools/proto"
)

// AddTheorems appends those of more that list lacks. Lean refuses a file that states one twice.
func AddTheorems(list []*pb.Theorem, more ...*pb.Theorem) []*pb.Theorem {
	for _, t := range more {
		if !slices.ContainsFunc(list, func(u *pb.Theorem) bool { return u.Text == t.Text && u.File == t.File }) {
			list = append(list, t)
		}
	}
	return list
}

// Theorems returns theorems as the text of a Lean sidecar.
func Theorems(theorems []*pb.Theorem) string {
	parts := make([]string, len(theorems))
	for i, t := range theorems {
		parts[i] = fmt.Sprintf("-- %s\n%s\n", t.About, strings.TrimRight(t.Text, "\n"))
	}
	return strings.Join(parts, "\n")
}

// openGoals writes all that Lean left open in r, sidecar by sidecar, ready to paste.
func (p Printer) openGoals(b *strings.Builder, r *pb.Report) {
	var files []string
	byFile := map[string][]*pb.Theorem{}
	for _, f := range r.Functions {
		for _, t := range f.Theorems {
			if byFile[t.File] == nil {
				files = append(files, t.File)
			}
			byFile[t.File] = AddTheorems(byFile[t.File], t)
		}
	}
	for _, file := range files {
		fmt.Fprintf(b, "%s\n\n%s\n", p.paint(blue, printable("-- To prove in "+file+":")), printable(Theorems(byFile[file])))
	}
}
