package compat

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/alias"
	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/compat/product"
	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/witness"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// maxAttempts bounds the products that are tried for one case.
const maxAttempts = 7

// A pair is two admitted versions of one function, and the verdict being reached.
type pair struct {
	*pb.Function
	modules      [2]string // those that export it
	old, updated *ir.Func
	sameShape    bool // equal models mean equal behaviour, even where they leave something out
	// limit, if set, is why agreement of the models is not enough, unless identicalSuffices and they are identical.
	limit             *pb.Diagnostic
	identicalSuffices bool
	python            ir.Python
	lemmas            []*ir.Func
	unseen            map[*ir.Func]string // the source of each function with no body
	sidecar           *closure.File       // where its goals are proved by hand

	// The rest is of one back end's attempt.
	relation *relation
	linker   *product.Linker
	prover   *prover
	forms    []*form
	goals    []goal // of the proof so far
	// open is what the most promising attempt at a proof left.
	open     []*pb.Diagnostic
	searched bool
	strayed  bool // the latest attempt did not show that the versions take the same steps
	endless  bool // the latest attempt lacked only the termination of a loop with no partner
}

func (p *pair) fail(code, format string, args ...any) *pb.Diagnostic {
	d := report.Errorf(p.updated.Pos, code, format, args...)
	p.Diagnostics = append(p.Diagnostics, d)
	return d
}

// decide makes the verdict COMPATIBLE, or leaves it INCONCLUSIVE with the calls
// that are worth replaying.
func (p *pair) decide(ctx context.Context) error {
	p.Status = pb.Status_INCONCLUSIVE
	p.forms = forms(p.old, p.updated)
	if !p.checkForms(ctx) {
		return nil
	}
	identical := p.linker.Key(p.old) == p.linker.Key(p.updated) && p.sameShape &&
		len(p.forms) == 1 && p.forms[0].cases(p.old, p.updated)[0].SameArguments()
	if p.limit != nil && (!identical || !p.identicalSuffices) {
		p.Diagnostics = append(p.Diagnostics, p.limit)
		p.searchWell(ctx)
		return ctx.Err()
	}
	if identical && (len(p.updated.Requires) == 0 || p.linker.DomainKey(p.old) == p.linker.DomainKey(p.updated)) {
		p.accept(true)
		return nil
	}
	if change := changedSchema(p.old.Result.Type, p.updated.Result.Type); change != "" {
		p.Diagnostics = append(p.Diagnostics, report.Notef(p.updated.Pos, codeSchema, "%s", change))
	}
	if p.Candidates = p.search(ctx, isDifference, nil, witness.Quick); len(p.Candidates) > 0 {
		return nil
	}
	proved, err := p.prove(ctx, identical)
	if err != nil {
		return err
	}
	if proved && (identical || p.checkSharing()) {
		if p.accept(identical); p.prover.options.CrossCheck {
			p.searchWell(ctx)
		}
		return ctx.Err()
	}
	if !proved {
		p.Diagnostics = append(p.Diagnostics, p.open...)
		p.searchWell(ctx)
	}
	if len(p.Candidates) == 0 {
		// Where the model describes a run of either version no further, CPython may know.
		p.Candidates = p.search(ctx, func(code string) bool { return !isDifference(code) }, nil, witness.Quick)
	}
	return ctx.Err()
}

// searchWell makes the thorough search, once.
func (p *pair) searchWell(ctx context.Context) {
	if !p.searched {
		p.searched, p.Candidates = true, p.search(ctx, isDifference, p.prover.Solver(), witness.Thorough)
	}
}

// checkForms reports whether the new version binds every call that the old one does.
func (p *pair) checkForms(ctx context.Context) bool {
	if len(p.forms) == 0 {
		p.fail(codeSignature, "more than %d defaults may have changed, which is too many to try leaving out in every way", maxChangedDefaults)
		return false
	}
	for _, f := range p.forms {
		switch {
		case f.code == codeSchema:
			p.fail(f.code, "%s, so the versions have no common starting state", f.misfit)
		case f.code != "":
			p.fail(f.code, "%s", f.misfit)
			p.Candidates = p.misfits(ctx, f)
		case writesDefault(p.old, f.args[0]) || writesDefault(p.updated, f.args[1]):
			p.fail("default-mutated", "a default that the versions do not share may be changed by a call, and so affect the next")
		case len(f.cases(p.old, p.updated)) == 0:
			p.fail("too-many-aliasings", "the arguments can be one object in more than %d ways", ir.MaxAliasings).Hint = "rule some out, as in `requires a is not b`"
		default:
			continue
		}
		return false
	}
	return true
}

func writesDefault(f *ir.Func, args []*ir.Node) bool {
	for i, param := range f.Params {
		if param.Writes && args[i] == param.Default && holdsObject(param.Default) {
			return true
		}
	}
	return false
}

// holdsObject reports whether the constant n may be, or hold, a mutable object.
func holdsObject(n *ir.Node) bool {
	t, _ := eval.Member(n.Type, n.Value)
	return t.Contains((*ir.Type).Mutable)
}

// prove reports whether the back end proves that the models agree.
func (p *pair) prove(ctx context.Context, identical bool) (bool, error) {
	found, err := p.findProof(ctx, identical)
	if !found || err != nil || p.prover.isZ3() {
		return found, err
	}
	return p.secondOpinion(ctx)
}

// findProof tries each way to a proof in turn, and sets p.goals.
func (p *pair) findProof(ctx context.Context, identical bool) (bool, error) {
	if identical {
		return p.eachCase(p.forms, p.old, p.updated, func(c *product.Case) (bool, error) {
			return p.discharge(ctx, p.linker.Build(c, product.Plan{DomainOnly: true}), false)
		})
	}
	if p.relation != nil {
		return p.byRelation(ctx)
	}
	if twins := p.twins(); len(twins) > 0 {
		found, err := p.tentatively(func() (bool, error) { return p.byTwins(ctx, twins) })
		if found && allByZ3(p.goals) || err != nil || len(p.Candidates) > 0 {
			return found, err
		}
	}
	likeliest := p.goals
	p.goals = nil
	found, err := p.byProduct(ctx, p.forms, p.old, p.updated, nil)
	if len(likeliest) > 0 && (!found || !allByZ3(p.goals)) {
		p.goals, found = likeliest, true
	}
	return found, err
}

// byTwins proves the pair and each of twins. Each may assume that all agree on the calls that it makes.
func (p *pair) byTwins(ctx context.Context, twins [][2]*ir.Func) (bool, error) {
	proved, err := p.byProduct(ctx, p.forms, p.old, p.updated, twins)
	for _, t := range twins {
		if proved && err == nil && (t[0] != p.old || t[1] != p.updated || !p.forms[0].cases(p.old, p.updated)[0].SameArguments()) {
			proved, err = p.byProduct(ctx, []*form{inOrder(t)}, t[0], t[1], twins)
		}
	}
	return proved, err
}

func (p *pair) eachCase(forms []*form, old, updated *ir.Func, prove func(*product.Case) (bool, error)) (bool, error) {
	for _, f := range forms {
		cases := f.cases(old, updated)
		for _, c := range cases {
			if proved, err := prove(c); !proved || err != nil {
				return false, err
			}
		}
		if len(cases) == 0 {
			return false, nil
		}
	}
	return true, nil
}

func (p *pair) byProduct(ctx context.Context, forms []*form, old, updated *ir.Func, twins [][2]*ir.Func) (bool, error) {
	return p.eachCase(forms, old, updated, func(c *product.Case) (bool, error) {
		if halves := p.linker.Split(c); halves != nil {
			proved, err := p.tentatively(func() (bool, error) {
				_, proved, err := p.glance(ctx, halves[0], twins)
				if proved {
					_, proved, err = p.glance(ctx, halves[1], twins)
				}
				return proved, err
			})
			if proved || err != nil {
				return proved, err
			}
		}
		first, proved, err := p.glance(ctx, c, twins)
		if proved || err != nil {
			return proved, err
		}
		// Only the most promising gets the whole budget, and only if it seems true.
		if p.searchWell(ctx); len(p.Candidates) > 0 || first == nil {
			return false, nil
		}
		return p.discharge(ctx, first, false)
	})
}

// glance gives each product of c a short attempt. It also returns the first that may be true, or nil.
func (p *pair) glance(ctx context.Context, c *product.Case, twins [][2]*ir.Func) (first *product.Product, proved bool, err error) {
	attempts := 0
	for candidate := range p.linker.Products(c, twins, p.try) {
		if p.doomed(candidate) {
			continue
		} else if !candidate.Rough {
			first, attempts = cmp.Or(first, candidate), attempts+1
		}
		if proved, err = p.discharge(ctx, candidate, true); proved || err != nil || attempts == maxAttempts || p.endless {
			break
		} else if candidate.Lopsided && p.strayed {
			return nil, false, nil // every product has that step
		}
	}
	return first, proved, err
}

// discharge proves a product, and that the recursive functions which it calls are total.
func (p *pair) discharge(ctx context.Context, candidate *product.Product, hurry bool) (bool, error) {
	prog := p.linker.Program(p.python, candidate, p.lemmas)
	return p.tentatively(func() (bool, error) {
		for _, f := range append([]*ir.Func{candidate.Func}, candidate.Needs...) {
			if proved, err := p.attempt(ctx, prog, f, candidate, hurry); !proved || err != nil {
				return false, err
			}
		}
		return true, nil
	})
}

// twins pairs the recursive functions that the versions reach and that have
// changed: by name, or else by being the only ones left with their signature.
func (p *pair) twins() (twins [][2]*ir.Func) {
	var recursive [2][]*ir.Func
	for i, f := range []*ir.Func{p.old, p.updated} {
		recursive[i] = slices.DeleteFunc(product.Reached(f), func(g *ir.Func) bool {
			return g.Cycle == "" || g.Origin == ir.Prelude || !product.CanBeTwin(g)
		})
	}
	for _, sameName := range []bool{true, false} {
		recursive[0] = slices.DeleteFunc(recursive[0], func(g *ir.Func) bool {
			i := slices.IndexFunc(recursive[1], func(h *ir.Func) bool {
				return (g.Name == h.Name) == sameName && g.Result.Type == h.Result.Type &&
					slices.EqualFunc(g.Params, h.Params, func(a, b *ir.Param) bool { return a.Var.Type == b.Var.Type })
			})
			if i < 0 {
				return false
			}
			if h := recursive[1][i]; g == p.old || h == p.updated || p.linker.Key(g) != p.linker.Key(h) || product.Partial(g) {
				twins = append(twins, [2]*ir.Func{g, h})
			}
			recursive[1] = slices.Delete(recursive[1], i, i+1)
			return true
		})
	}
	return twins
}

// inOrder returns the call that gives each parameter of twins its own argument.
func inOrder(twins [2]*ir.Func) *form {
	f := &form{caller: &ir.Func{Name: twins[0].Name}}
	for i, p := range twins[0].Params {
		f.caller.Params = append(f.caller.Params, &ir.Param{Var: p.Var, Writes: p.Writes || twins[1].Params[i].Writes})
		f.args[0] = append(f.args[0], p.Var.Load())
	}
	f.args[1] = f.args[0]
	return f
}

// borrowed returns, in terms of the given arguments of a form, where a version
// puts objects that existed before the call, other than by returning an argument
// itself. It is exact unless such a place may also get a new object, or a new
// object may be put in two places.
func (p *pair) borrowed(f *form, version int) (shares []alias.Share, exact bool) {
	given := func(param int) int {
		if param < 0 {
			return param
		}
		i := slices.IndexFunc(f.caller.Params, func(q *ir.Param) bool { return q.Var == f.args[version][param].Root() })
		if i < 0 {
			return alias.Constant // a default
		}
		return i
	}
	all := p.linker.Shares([]*ir.Func{p.old, p.updated}[version])
	exact = true
	for _, s := range all {
		if s.From == alias.Twice {
			exact = false
		}
		if s.From == alias.Created || product.IsWhole(s) && given(s.From) >= 0 {
			continue
		}
		exact = exact && !slices.Contains(all, alias.Share{Holder: s.Holder, Path: s.Path, From: alias.Created})
		s.Holder, s.From = given(s.Holder), given(s.From)
		shares = append(shares, s)
	}
	return shares, exact
}

// checkSharing reports whether the versions share inner objects alike. The product
// has shown that they have equal contents, and return an argument itself alike.
func (p *pair) checkSharing() bool {
	for _, f := range p.forms {
		before, exactBefore := p.borrowed(f, 0)
		after, exactAfter := p.borrowed(f, 1)
		same := len(before) == len(after) && !slices.ContainsFunc(before, func(s alias.Share) bool { return !slices.Contains(after, s) })
		// What unmodelled code makes may be new or not, but is so in both versions alike.
		if !same || (!exactBefore || !exactAfter) && (!product.Effectful(p.old) || makesParts(p.old) || makesParts(p.updated)) {
			p.fail(product.CodeSharing, "the contents agree, but one version may share a mutable part where the other makes a new object")
			return false
		}
		if len(before) > 0 {
			p.hypothesis("Of parts of the arguments or constants that have equal contents, it does not matter which one is handed out.")
		}
	}
	return true
}

// makesParts reports whether the code of f, apart from unmodelled code, may make a
// mutable object of a type that its caller can find in two places.
func makesParts(f *ir.Func) bool {
	parameters, inside := parameterTypes(f), func(t, part *ir.Type) bool {
		return slices.ContainsFunc(t.Members(), func(m *ir.Type) bool {
			return slices.ContainsFunc(m.Args, func(a *ir.Type) bool { return a.Contains(func(u *ir.Type) bool { return u == part }) })
		})
	}
	return product.Makes(f, func(t *ir.Type) bool {
		return inside(f.Result.Type, t) || slices.ContainsFunc(parameters.Args, func(param *ir.Type) bool { return inside(param, t) })
	})
}

func (p *pair) hypothesis(text string) {
	if !slices.Contains(p.Hypotheses, text) {
		p.Hypotheses = append(p.Hypotheses, report.Valid(text))
	}
}

// accept makes the verdict COMPATIBLE, and says what that takes for granted.
func (p *pair) accept(identical bool) {
	p.Status = pb.Status_COMPATIBLE
	for _, attempt := range p.Proofs {
		attempt.Discharged = true
	}
	for _, text := range slices.Concat(pipeline.Hypotheses(p.old, p.python), p.updated.Hypotheses) {
		p.hypothesis(text)
	}
	var mutable, unmodelled []string
	for _, param := range p.old.Params {
		if param.Var.Type.Contains((*ir.Type).Mutable) {
			mutable = append(mutable, "`"+param.Var.Name+"`")
		}
		param.Var.Type.Contains(func(t *ir.Type) bool {
			if t.Kind == ir.KRecord {
				p.hypothesis("Each " + t.Decl.Name + " starts with equal fields in both versions, and is compared by field.")
			}
			return false
		})
	}
	if len(mutable) > 0 && (!p.old.Pure() || !p.updated.Pure()) {
		text := "Both versions start from equal contents of " + strings.Join(mutable, ", ")
		if len(p.forms[0].cases(p.old, p.updated)) > 1 {
			text += ", which may be one object wherever their types and the old requires allow"
		}
		p.hypothesis(text + ".")
	}
	for _, g := range product.Reached(p.old) {
		if g.Body == nil && !slices.Contains(unmodelled, g.Name) {
			unmodelled = append(unmodelled, g.Name)
		}
	}
	if len(unmodelled) > 0 {
		p.hypothesis("The unmodelled code (" + strings.Join(unmodelled, ", ") + ") is the same in both versions, and what a call of it does " +
			"depends only on its arguments' contents and on the earlier such calls; of the function's objects it changes only those that it is passed.")
	}
	if identical {
		p.Diagnostics = append(p.Diagnostics, report.Notef(nil, codeIdentical, "both versions have the same model"))
	}
}
