package logic

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"
)

// Text writes terms for people, in the notation of contracts where it has one.
type Text struct {
	Definitions []string // of the long terms that are used more than once
	uses        map[*Term]int
	names       map[*Term]string
}

// NewText returns a Text for the terms of steps.
func NewText(steps []Step) *Text {
	w := &Text{uses: map[*Term]int{}, names: map[*Term]string{}}
	seen := map[*Term]bool{}
	Terms(steps, func(root *Term) {
		root.Walk(seen, func(t *Term) {
			for _, a := range t.Args {
				w.uses[a]++
			}
		})
	})
	return w
}

// Of returns the text of t.
func (w *Text) Of(t *Term) string {
	if name, ok := w.names[t]; ok {
		return name
	}
	text := w.compose(t)
	if len(text) > 120 && w.uses[t] > 1 {
		w.names[t] = fmt.Sprintf("$%d", len(w.Definitions)+1)
		w.Definitions = append(w.Definitions, w.names[t]+" is "+text)
		return w.names[t]
	}
	return text
}

func (w *Text) operand(t *Term) string {
	if text := w.Of(t); t.Op < Not || t.Op >= Make && (t.Op < Times || t.Op > Mod) && t.Op != Same || t.IsNum() || w.names[t] != "" {
		return text
	} else {
		return "(" + text + ")"
	}
}

func (w *Text) join(terms []*Term, separator string, of func(*Term) string) string {
	parts := make([]string, len(terms))
	for i, t := range terms {
		parts[i] = of(t)
	}
	return strings.Join(parts, separator)
}

// side writes the part of sum that has that sign, without the sign.
func (w *Text) side(sum Sum, sign int) (parts []string) {
	for i, c := range sum.Coeffs {
		if c.Sign() == sign && c.CmpAbs(one) == 0 {
			parts = append(parts, w.operand(sum.Terms[i]))
		} else if c.Sign() == sign {
			parts = append(parts, new(big.Int).Abs(c).String()+" * "+w.operand(sum.Terms[i]))
		}
	}
	if sum.Num.Sign() == sign {
		parts = append(parts, new(big.Int).Abs(sum.Num).String())
	} else if parts == nil && sign > 0 {
		parts = []string{"0"}
	}
	return parts
}

func (w *Text) compose(t *Term) string {
	infix := map[Op]string{And: " and ", Or: " or ", Eq: " == ", Same: " == ", Times: " * ", Div: " // ", Mod: " % "}
	if infix[t.Op] != "" {
		return w.join(t.Args, infix[t.Op], w.operand)
	}
	switch a := t.Args; t.Op {
	case True:
		return "True"
	case False:
		return "False"
	case Bound:
		return fmt.Sprint("_", t.N)
	case Not:
		return "not " + w.operand(a[0])
	case Ite:
		return w.operand(a[1]) + " if " + w.operand(a[0]) + " else " + w.operand(a[2])
	case Linear:
		sum := Sum{t.Num, t.Coeffs, a}
		return strings.Join(append([]string{strings.Join(w.side(sum, 1), " + ")}, w.side(sum, -1)...), " - ")
	case NonNeg:
		sum, relation := a[0].Linear(), " <= "
		if sum.Num.Cmp(minusOne) == 0 {
			sum.Num, relation = zero, " < "
		}
		return cmp.Or(strings.Join(w.side(sum, -1), " + "), "0") + relation + strings.Join(w.side(sum, 1), " + ")
	case DivBy:
		return w.operand(a[0]) + " // " + t.Num.String()
	case ModBy:
		return w.operand(a[0]) + " % " + t.Num.String()
	case Forall:
		return "forall " + w.join(t.Vars, ", ", w.Of) + " :: " + w.Of(a[0])
	case Make:
		return "(" + w.join(a, ", ", w.Of) + ")"
	case Seq:
		return "[" + w.join(a, ", ", w.Of) + "]"
	case At, Lookup:
		return w.operand(a[0]) + "[" + w.Of(a[1]) + "]"
	case Slice:
		return w.operand(a[0]) + "[" + w.join(a[1:], ":", w.Of) + "]"
	case Get:
		return fmt.Sprintf("%s.%d", w.operand(a[0]), t.N)
	case Inject, Is, As:
		return fmt.Sprintf("%s%d(%s)", t.Op, t.N, w.Of(a[0]))
	case Apply:
		if len(a) == 0 {
			return t.Name
		}
		return t.Name + "(" + w.join(a, ", ", w.Of) + ")"
	}
	return t.Op.String() + "(" + w.join(t.Args, ", ", w.Of) + ")"
}
