package lean

// This file is the gate for m.proofs.lean. It has two layers.
//
// Lean is shown only the text outside comments, and only if that holds nothing
// but theorems and definitions: no word that starts another command, and no
// quotation, string or attribute. So a sidecar cannot run code, set an option,
// or change how the text after it is read.
//
// Then Lean is asked. Each statement is fixed as a constant before the sidecar is
// read. After it, a theorem of exactly that type is made from the sidecar's, and
// its axioms are listed. The answer is known by its position, not by its text.

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Refusal says why a sidecar proves nothing.
type Refusal struct {
	Line, Column int // from 1, or 0 if it has no one place
	Reason       string
}

func (r *Refusal) String() string {
	if r.Line == 0 {
		return r.Reason
	}
	return fmt.Sprintf("line %d, column %d: %s", r.Line, r.Column, r.Reason)
}

// forbiddenWords holds each word that starts a command in Lean 4.33, but for theorem and
// def, or a term or tactic that skips a proof or runs compiled code.
const forbiddenWords = `
abbrev add_decl_doc admit assert_not_exists assert_not_imported attribute axiom binder_predicate
builtin_cbv_simproc builtin_cbv_simproc_decl builtin_cbv_simproc_pattern builtin_dsimproc
builtin_dsimproc_decl builtin_grind_propagator builtin_initialize builtin_simproc builtin_simproc_decl
builtin_simproc_pattern bv_check bv_decide by_elab cbv_simproc cbv_simproc_decl cbv_simproc_pattern class
coinductive dbg_trace declare_bitwise_int_theorems declare_bitwise_uint_theorems declare_int_theorems
declare_simp_like_tactic declare_syntax_cat declare_uint_theorems deprecated_module deprecated_syntax deriving
docs_to_verso dsimproc dsimproc_decl elab elab_rules end example export gen_injective_theorems grind_annotated
grind_pattern grind_propagator idbg import include include_str inductive infix infixl infixr init_grind_norm
init_quot initialize instance local macro macro_rules meta mutual namespace native native_decide
norm_cast_add_elim notation omit opaque open partial postfix prefix private protected public
recommended_spelling register_error_explanation register_sym_dsimp register_sym_simp register_tactic_tag
register_try reset_grind_attrs run_cmd run_elab run_meta run_tac scoped seal section set_library_suggestions
set_option simproc simproc_decl simproc_pattern sorry structure syntax tactic_extension unif_hint universe
unlock_limits unsafe unseal variable with_weak_namespace
`

// uncomment returns text with spaces in place of its comments.
func uncomment(text string) string {
	var out strings.Builder
	depth, toLineEnd := 0, false
	for len(text) > 0 {
		c, size := utf8.DecodeRuneInString(text)
		switch {
		case c == '\n':
			toLineEnd = false
			out.WriteRune(c)
		case !toLineEnd && strings.HasPrefix(text, "/-"):
			depth, size = depth+1, 2
			out.WriteString("  ")
		case depth > 0 && strings.HasPrefix(text, "-/"):
			depth, size = depth-1, 2
			out.WriteString("  ")
		case depth > 0 || toLineEnd || c == '\r':
			out.WriteByte(' ')
		case strings.HasPrefix(text, "--"):
			toLineEnd = true
			out.WriteByte(' ')
		default:
			out.WriteRune(c)
		}
		text = text[size:]
	}
	return out.String() + "\n"
}

// Words are cut at any other character, so wherever Lean sees a keyword, so does this.
var tokenPattern = lazyPattern("\\w+|@\\[|[#\"`«$]")

// screen refuses uncommented text that may be more than theorems and definitions.
func screen(text string) *Refusal {
	forbidden := strings.Fields(forbiddenWords)
	for i, line := range strings.Split(text, "\n") {
		for _, at := range tokenPattern().FindAllStringIndex(line, -1) {
			token := line[at[0]:at[1]]
			afterDigits := strings.TrimLeft(token, "0123456789")
			if slices.Contains(forbidden, token) || !wordPattern().MatchString(token) || afterDigits != token && afterDigits != "" {
				return &Refusal{i + 1, utf8.RuneCountInString(line[:at[0]]) + 1, fmt.Sprintf("`%s` is not allowed: a sidecar holds only `theorem` and `def`, with complete proofs", token)}
			}
		}
	}
	return nil
}

// check returns nil if the sidecar's text proves each of the theorems.
func (b *Backend) check(ctx context.Context, text string, theorems []theorem) (*Refusal, error) {
	var s source
	// A sidecar cannot hold its own digest, so it cannot name or declare these.
	secret := fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
	for _, t := range theorems {
		s.add(fmt.Sprintf("def %s_%s_says : Prop := %s\n", t.name(), secret, t.proposition))
	}
	sidecar := s.add(text)
	audits := make([]audit, len(theorems))
	for i, t := range theorems {
		name := t.name() + "_" + secret
		audits[i] = s.audit(name, fmt.Sprintf("theorem %[1]s : %[1]s_says := @%s\n", name, t.name()))
	}
	said, err := run(ctx, b.path, &s, b.heartbeats(sidecarShare))
	if err != nil {
		return nil, err
	}
	if m := said.failure(span{1, sidecar.first - 1}, ""); m != nil {
		return &Refusal{Reason: "Lean cannot read the statement to prove: " + m.Data}, nil
	} else if m := said.failure(sidecar, ""); m != nil {
		return &Refusal{m.Pos.Line - sidecar.first + 1, m.Pos.Column + 1, m.Data}, nil
	}
	for i, t := range theorems {
		if err := said.accepted(audits[i]); err != nil {
			reason := strings.ReplaceAll(err.Error(), "_"+secret, "")
			return &Refusal{Reason: fmt.Sprintf("%s is not a proof of the statement of that name: %s", t.name(), reason)}, nil
		}
	}
	return nil, nil
}
