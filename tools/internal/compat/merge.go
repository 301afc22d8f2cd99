package compat

import (
	"errors"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Merge returns the report that [Change.Compare] gives with several back ends,
// from those that it gave with each of them alone.
func Merge(reports []*pb.Report) (*pb.Report, error) {
	if len(reports) == 1 {
		return reports[0], nil
	}
	out := proto.CloneOf(reports[0])
	out.Provers, out.Errors = nil, nil
	for _, r := range reports {
		sameChange := func(f, g *pb.Function) bool { return report.Name(f) == report.Name(g) && f.Change == g.Change }
		if r.Verb != "compat" || len(r.Provers) != 1 || !proto.Equal(r.Settings, out.Settings) || !slices.EqualFunc(r.Functions, out.Functions, sameChange) {
			return nil, errors.New("the results are not of one comparison, with one back end each")
		}
		out.Provers, out.Errors = append(out.Provers, r.Provers[0]), addDiagnostics(out.Errors, r.Errors)
	}
	for i := range out.Functions {
		var verdicts []*pb.Function
		for _, r := range reports {
			verdicts = append(verdicts, r.Functions[i])
		}
		out.Functions[i] = together(verdicts, out.Provers)
	}
	return out, nil
}

// together returns the verdict on a function, given that of each of provers. Each must prove it.
func together(verdicts []*pb.Function, provers []*pb.Prover) *pb.Function {
	worst := verdicts[max(slices.IndexFunc(verdicts, func(f *pb.Function) bool { return f.Status != pb.Status_COMPATIBLE }), 0)]
	if len(verdicts) == 1 {
		return worst
	}
	out := proto.CloneOf(worst)
	out.Proofs, out.Diagnostics, out.Theorems = nil, nil, nil
	for i, f := range verdicts {
		out.Proofs, out.Theorems = append(out.Proofs, f.Proofs...), append(out.Theorems, f.Theorems...)
		for _, call := range f.Candidates {
			if !slices.Contains(out.Candidates, call) {
				out.Candidates = append(out.Candidates, call)
			}
		}
		if f.Status != out.Status {
			continue
		}
		for _, d := range proto.CloneOf(f).Diagnostics {
			if slices.ContainsFunc(verdicts, func(g *pb.Function) bool { return !holdsDiagnostic(g.Diagnostics, d) }) {
				d.Message = provers[i].Backend + ": " + d.Message
			}
			out.Diagnostics = addDiagnostics(out.Diagnostics, []*pb.Diagnostic{d})
		}
	}
	return out
}

func holdsDiagnostic(list []*pb.Diagnostic, d *pb.Diagnostic) bool {
	return slices.ContainsFunc(list, func(e *pb.Diagnostic) bool { return proto.Equal(d, e) })
}

// addDiagnostics appends those of more that list lacks.
func addDiagnostics(list, more []*pb.Diagnostic) []*pb.Diagnostic {
	for _, d := range more {
		if !holdsDiagnostic(list, d) {
			list = append(list, d)
		}
	}
	return list
}
