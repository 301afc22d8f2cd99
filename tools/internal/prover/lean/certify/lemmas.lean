-- The forms that a Shaper gives to formulas, and the theorems that the solver's lemmas
-- apply. These paragraphs follow those of ../theory.lean, and are chosen in the same way.

def equal (a b : Int) : Prop := And (Int.le a b) (Int.le b a)

def agree (p q : Prop) : Prop := And (Or (Not p) q) (Or (Not q) p)

noncomputable def choose {T : Type} (c : Prop) (x y : T) : T := @ite T c (Classical.propDecidable c) x y

theorem implies {p q : Prop} (h : p → q) : Or (Not p) q := (Classical.em p).elim (fun x => Or.inr (h x)) Or.inl

theorem follows {p q : Prop} (h : p → q) : Not (And p (Not q)) := fun x => x.2 (h x.1)

theorem reflexive {T : Type} (x : T) : Eq x x := rfl

theorem equal_self (a : Int) : equal a a := And.intro (Int.le_refl a) (Int.le_refl a)

theorem agree_self (p : Prop) : agree p p := And.intro (implies id) (implies id)

theorem to_equal {r : Prop} {a b : Int} (h : Or r (Eq a b)) : Or r (equal a b) := h.imp_right fun e => e.subst (equal_self a)

theorem to_agree {r p q : Prop} (h : Or r (Eq p q)) : Or r (agree p q) := h.imp_right fun e => e.subst (agree_self p)

theorem of_equal (a b : Int) (h : equal a b) : Eq a b := Int.le_antisymm h.1 h.2

theorem of_agree (p q : Prop) (h : agree p q) : Eq p q := propext (Iff.intro h.1.neg_resolve_left h.2.neg_resolve_left)

theorem of_same {T : Type} (x y : T) (h : Eq x y) : Eq x y := h

theorem of_flipped {T : Type} (x y : T) (h : Eq y x) : Eq x y := h.symm

theorem and_then {T : Type} {p r : Prop} {x y z : T} (h : Or p (Eq x y)) (e : r → Eq y z) : Or (Or p (Not r)) (Eq x z) :=
  h.elim (fun a => Or.inl (Or.inl a)) fun a => (implies e).imp Or.inr a.trans

theorem congruent {S T : Type} {r : Prop} {x y : S} (f : S → T) (e : r → Eq x y) : Or (Not r) (Eq (f x) (f y)) :=
  (implies e).imp_right (congrArg f)

theorem and_congruent {S T : Type} {p r : Prop} {x y : S} {f g : S → T} (h : Or p (Eq f g)) (e : r → Eq x y) : Or (Or p (Not r)) (Eq (f x) (g y)) :=
  h.elim (fun a => Or.inl (Or.inl a)) fun a => (implies e).imp Or.inr (congr a)

theorem choose_first {T : Type} (c : Prop) (x y : T) : Or (Not c) (Eq (choose c x y) x) := implies fun h => if_pos h

theorem choose_second {T : Type} (c : Prop) (x y : T) : Or c (Eq (choose c x y) y) := (Classical.em c).imp_right fun h => if_neg h

theorem choose_rising (c : Prop) (x y : Int) : Or (Not (Int.le x y)) (And (Int.le x (choose c x y)) (Int.le (choose c x y) y)) :=
  implies fun h => (Classical.propDecidable c).casesOn (motive := fun d => And (Int.le x (@ite Int c d x y)) (Int.le (@ite Int c d x y) y))
    (fun _ => And.intro h (Int.le_refl y)) fun _ => And.intro (Int.le_refl x) h

theorem choose_falling (c : Prop) (x y : Int) : Or (Not (Int.le y x)) (And (Int.le y (choose c x y)) (Int.le (choose c x y) x)) :=
  implies fun h => (Classical.propDecidable c).casesOn (motive := fun d => And (Int.le y (@ite Int c d x y)) (Int.le (@ite Int c d x y) x))
    (fun _ => And.intro (Int.le_refl y) h) fun _ => And.intro h (Int.le_refl x)

theorem quotient_bounds (a : Int) (n : Nat) :
    And (Int.le (Int.mul (Int.ofNat n.succ) (Int.ediv a (Int.ofNat n.succ))) a)
      (Int.le a (Int.add (Int.mul (Int.ofNat n.succ) (Int.ediv a (Int.ofNat n.succ))) (Int.ofNat n))) :=
  And.intro (Int.mul_ediv_self_le (Int.ne_of_gt (Int.ofNat_succ_pos n)))
    (Int.le_of_lt_add_one (Int.lt_of_lt_of_le (Int.lt_mul_ediv_self_add (Int.ofNat_succ_pos n)) (Int.le_of_eq (Int.add_assoc _ (Int.ofNat n) 1).symm)))

theorem left_or {A B : Type} [Inhabited A] (u : Union2 A B) : Or (Not (isLeft u)) (Eq (inLeft (asLeft u)) u) := implies (isLeft_in u)

theorem right_or {A B : Type} [Inhabited B] (u : Union2 A B) : Or (isLeft u) (Eq (inRight (asRight u)) u) := (Classical.em _).imp_right (isRight_in u)

theorem equal_of {a b : Int} (h : Eq a b) : equal a b := h.subst (equal_self a)

theorem times_sorted (x y : Int) : Eq (times x y) (times x y) := rfl

theorem times_numeral (k y : Int) : Eq (times k y) (Int.mul k y) := rfl

theorem times_flip {x y e : Int} (h : Eq (times y x) e) : Eq (times x y) e := (Int.mul_comm x y).trans h

theorem times_mul {x y e : Int} (k : Int) (h : Eq (times x y) e) : Eq (times (Int.mul k x) y) (Int.mul k e) :=
  (Int.mul_assoc k x y).trans (congrArg (Int.mul k) h)

theorem times_add {a b y d e : Int} (g : Eq (times a y) d) (h : Eq (times b y) e) : Eq (times (Int.add a b) y) (Int.add d e) :=
  (Int.add_mul a b y).trans (congr (congrArg Int.add g) h)

theorem times_sub {a b y d e : Int} (g : Eq (times a y) d) (h : Eq (times b y) e) : Eq (times (Int.sub a b) y) (Int.sub d e) :=
  (Int.sub_mul a b y).trans (congr (congrArg Int.sub g) h)

theorem times_past {a b y d e : Int} (g : Eq (times a y) d) (h : Eq (times d b) e) : Eq (times (times a b) y) e :=
  (Int.mul_right_comm a b y).trans ((congrArg (times · b) g).trans h)

theorem times_sign {x y e : Int} (h : Eq (times x y) e) :
    Or (Not (And (Int.le (Int.ofNat Nat.zero) x) (Int.le (Int.ofNat Nat.zero) y))) (Int.le (Int.ofNat Nat.zero) e) :=
  implies fun both => Int.le_trans (Int.mul_nonneg both.1 both.2) (Int.le_of_eq h)

theorem times_zero {x y e : Int} (h : Eq (times x y) e) : Or (Not (equal (Int.ofNat Nat.zero) x)) (equal (Int.ofNat Nat.zero) e) :=
  implies fun z => equal_of ((Int.zero_mul y).symm.trans ((congrArg (times · y) (of_equal _ x z)).trans h))
