-- The proof that ../certify/checker.lean accepts only true refutations.
namespace Checker
noncomputable section
open Int (ofNat)
variable {n : Nat}

-- A sum has coefficients that its weight bounds, and they are the digits of its value at the powers of `B`.
def dot (σ c : Nat → Int) (n : Nat) : Int := @Nat.rec (fun _ => Int) (ofNat Nat.zero) (fun i => Int.add (Int.mul (c i) (σ i))) n

def Linear (n w : Nat) (F : (Nat → Int) → Int) : Prop :=
  ∃ c : Nat → Int, And (∀ i, Nat.le (c i).natAbs w) (∀ σ, Eq (σ Nat.zero) (ofNat one) → Eq (F σ) (dot σ c n))

theorem linear_atom {i : Nat} (h : Nat.lt i n) : Linear n one fun σ => σ i :=
  ⟨fun j => ofNat (Nat.beq j i).toNat, fun _ => Bool.toNat_le _, fun σ _ =>
    have no {j : Nat} (e : Ne j i) (s : Int) : Eq (Int.add (Int.mul (ofNat (Nat.beq j i).toNat) (σ j)) s) s := by
      rw [Bool.eq_false_iff.mpr (mt Nat.eq_of_beq_eq_true e)]; exact (congrArg (Int.add · s) (Int.zero_mul _)).trans (Int.zero_add s)
    have zero (j : Nat) : Nat.le j i → Eq (dot σ (fun j => ofNat (Nat.beq j i).toNat) j) (ofNat Nat.zero) :=
      Nat.rec (fun _ => rfl) (fun _ z l => (no (Nat.ne_of_lt l) _).trans (z (Nat.le_of_lt l))) j
    @Nat.le.rec i.succ (fun n _ => Eq (σ i) (dot σ (fun j => ofNat (Nat.beq j i).toNat) n))
      ((congr (congrArg Int.add ((congrArg (fun b : Bool => Int.mul (ofNat b.toNat) (σ i)) (Nat.beq_refl i)).trans (Int.one_mul _))) (zero i Nat.le.refl)).trans (Int.add_zero _)).symm
      (fun l e => e.trans (no (Nat.ne_of_gt l) _).symm) n h⟩

theorem linear_add {a b : Nat} {F G : (Nat → Int) → Int} (f : Linear n a F) (g : Linear n b G) : Linear n (Nat.add a b) fun σ => Int.add (F σ) (G σ) :=
  f.elim fun c f => g.elim fun d g => ⟨fun i => Int.add (c i) (d i), fun i => Nat.le_trans (Int.natAbs_add_le _ _) (Nat.add_le_add (f.1 i) (g.1 i)), fun σ e =>
    have swap (w x y z : Int) : Eq (Int.add (Int.add w x) (Int.add y z)) (Int.add (Int.add w y) (Int.add x z)) :=
      (Int.add_assoc w x _).trans ((congrArg (Int.add w) (Int.add_left_comm x y z)).trans (Int.add_assoc w y _).symm)
    (congr (congrArg Int.add (f.2 σ e)) (g.2 σ e)).trans (@Nat.rec (fun n => Eq (Int.add (dot σ c n) (dot σ d n)) (dot σ (fun i => Int.add (c i) (d i)) n)) rfl
      (fun i h => (swap _ _ _ _).trans (congr (congrArg Int.add (Int.add_mul (c i) (d i) (σ i)).symm) h)) n)⟩

theorem linear_mul {a : Nat} {F : (Nat → Int) → Int} (k : Int) (f : Linear n a F) : Linear n (Nat.mul k.natAbs a) fun σ => Int.mul k (F σ) :=
  f.elim fun c f => ⟨fun i => Int.mul k (c i), fun i => Nat.le_trans (Nat.le_of_eq (Int.natAbs_mul k (c i))) (Nat.mul_le_mul_left _ (f.1 i)), fun σ e =>
    (congrArg (Int.mul k) (f.2 σ e)).trans (@Nat.rec (fun n => Eq (Int.mul k (dot σ c n)) (dot σ (fun i => Int.mul k (c i)) n)) (Int.mul_zero k)
      (fun i h => (Int.mul_add k _ _).trans (congr (congrArg Int.add (Int.mul_assoc k (c i) (σ i)).symm) h)) n)⟩

theorem linear_same {a b : Nat} {F G : (Nat → Int) → Int} (f : Linear n a F) (w : Eq a b) (h : ∀ σ, Eq (σ Nat.zero) (ofNat one) → Eq (F σ) (G σ)) : Linear n b G :=
  f.elim fun c f => ⟨c, fun i => Nat.le_trans (f.1 i) (Nat.le_of_eq w), fun σ e => (h σ e).symm.trans (f.2 σ e)⟩

theorem linear (e : Sum n.succ) : Linear n.succ (weight e) fun σ => value σ e :=
  @Sum.rec n.succ (fun e => Linear n.succ (weight e) fun σ => value σ e)
    (fun k => linear_same (linear_mul (ofNat k) (linear_atom n.succ_pos)) (Nat.mul_one k) fun _ e => (congrArg (Int.mul (ofNat k)) e).trans (Int.mul_one _))
    (fun i => linear_atom i.2) (fun _ _ => linear_add)
    (fun _ _ f g => linear_add f (linear_same (linear_mul (Int.negSucc Nat.zero) g) (Nat.one_mul _) fun _ _ => Int.neg_one_mul _))
    (fun k _ => linear_mul (ofNat k)) e

theorem dot_zero {B : Nat} {c : Nat → Int} (σ : Nat → Int) (small : ∀ i, Nat.lt (c i).natAbs B) (n : Nat) :
    And (Nat.lt (dot (power B) c n).natAbs (Nat.pow B n)) (Eq (dot (power B) c n) (ofNat Nat.zero) → Eq (dot σ c n) (ofNat Nat.zero)) :=
  Nat.rec (And.intro Nat.le.refl id) (fun i h =>
    have size := Int.natAbs_mul (c i) (power B i)
    And.intro
      (Nat.lt_of_le_of_lt (Int.natAbs_add_le _ _) (Nat.lt_of_lt_of_le (Nat.add_lt_add_of_le_of_lt (Nat.le_of_eq size) h.1)
        (Nat.le_trans (Nat.le_of_eq ((Nat.succ_mul _ _).symm.trans (Nat.mul_comm _ _))) (Nat.mul_le_mul_left (Nat.pow B i) (small i)))))
      fun e => (Classical.em (Eq (c i) (ofNat Nat.zero))).elim
        (fun z =>
          have drop (x s : Int) : Eq (Int.add (Int.mul (c i) x) s) s := (congrArg (Int.add · s) ((congrArg (Int.mul · x) z).trans (Int.zero_mul x))).trans (Int.zero_add s)
          (drop _ _).trans (h.2 ((drop _ _).symm.trans e)))
        fun z => (Nat.not_le_of_lt h.1 (Nat.le_trans (Nat.le_mul_of_pos_left _ (Int.natAbs_pos.mpr z))
          (Nat.le_of_eq (size.symm.trans ((Int.natAbs_neg _).symm.trans (congrArg Int.natAbs (Int.neg_eq_of_add_eq_zero e))))))).elim) n

theorem vanishes_zero {B : Nat} {e : Sum n.succ} (h : Eq (vanishes B e) true) {σ : Nat → Int} (u : Eq (σ Nat.zero) (ofNat one)) : Eq (value σ e) (ofNat Nat.zero) :=
  have h := (Bool.and_eq_true _ _).mp ((Bool.and'_eq_and _ _).symm.trans h)
  (linear e).elim fun _ l => (l.2 σ u).trans
    ((dot_zero σ (fun i => Nat.lt_of_le_of_lt (l.1 i) (Nat.blt_eq.mp h.1)) _).2 ((l.2 (power B) rfl).symm.trans ((Int.beq'_eq _ _).mp h.2)))

def All (v : Nat → Prop) (set : Nat) : Prop := ∀ s m, Eq (Nat.testBit set (Nat.add (Nat.mul two m) s.toNat)) true → signed s (v m)

section
variable {v : Nat → Prop} {a b m : Nat} {s : Bool}

theorem pick_if {T : Type} (P : T → Prop) {c : Bool} {yes no : T} : (Eq c true → P yes) → P no → P (pick c yes no) :=
  @Bool.rec (fun c => (Eq c true → P yes) → P no → P (pick c yes no)) (fun _ n => n) (fun y _ => y rfl) c

theorem signed_not {p : Prop} (s : Bool) : Iff (signed s.not p) (Not (signed s p)) :=
  @Bool.rec (fun s => Iff (signed s.not p) (Not (signed s p))) Iff.rfl Classical.not_not.symm s

theorem all_or : Iff (All v (Nat.lor a b)) (And (All v a) (All v b)) :=
  have e (i : Nat) := (Bool.eq_iff_iff.mp (Nat.testBit_or a b i)).trans Bool.or_eq_true_iff
  Iff.intro (fun h => And.intro (fun s m x => h s m ((e _).mpr (Or.inl x))) fun s m x => h s m ((e _).mpr (Or.inr x)))
    fun h s m x => ((e _).mp x).elim (h.1 s m) (h.2 s m)

theorem all_bit : Iff (All v (bit s m)) (signed s (v m)) :=
  Iff.intro (fun h => h s m Nat.testBit_two_pow_self) fun h r k x =>
    have e := of_decide_eq_true (Nat.testBit_two_pow.symm.trans x)
    have half (m : Nat) (s : Bool) : Eq (Nat.div (Nat.add (Nat.mul two m) s.toNat) two) m :=
      (Nat.mul_add_div Nat.two_pos m _).trans (congrArg (Nat.add m) (Nat.div_eq_of_lt s.toNat_lt))
    have same : Eq m k := (half m s).symm.trans ((congrArg (Nat.div · two) e).trans (half k r))
    have back (s : Bool) : Eq (Nat.beq s.toNat one) s := s.casesOn rfl rfl
    have sign : Eq s r := (back s).symm.trans ((congrArg (Nat.beq · one) (@Nat.add_left_cancel (Nat.mul two k) _ _ (same ▸ e))).trans (back r))
    (congr (congrArg signed sign) (congrArg v same)).mp h

theorem all_xor (x : All v (Nat.xor a b)) (y : All v b) : All v a := fun s m h =>
  (Bool.eq_false_or_eq_true _).elim (y s m) fun e => x s m ((Nat.testBit_xor a b _).trans (congr (congrArg Bool.xor h) e))

theorem all_covers (c : Eq (covers a b) true) (h : All v a) : All v b := (all_or.mp ((congrArg (All v) (Nat.eq_of_beq_eq_true c)).mpr h)).2

theorem denied (h : All v a → signed s (v m)) : Not (All v (Nat.lor a (bit s.not m))) :=
  fun x => (signed_not s).mp (all_bit.mp (all_or.mp x).2) (h (all_or.mp x).1)

theorem resolve_never (x : Not (All v a)) (y : Not (All v b)) : Not (All v (resolve s m a b)) := fun h =>
  y (all_xor (all_or.mp h).2 (all_bit.mpr ((signed_not s).mpr fun e => x (all_xor (all_or.mp h).1 (all_bit.mpr e)))))
end

section
variable {t : Table n.succ} {ρ : Nat → Int} {β v : Nat → Prop}

def Model (t : Table n) (ρ : Nat → Int) (β v : Nat → Prop) : Prop := ∀ m, Eq (v m) (says ρ β v m (t m))

theorem says_same {u v : Nat → Prop} {m : Nat} (h : ∀ x : Fin m, Eq (u x.1) (v x.1)) : ∀ node : Node n m, Eq (says ρ β u m node) (says ρ β v m node) :=
  Node.rec (fun _ => rfl) (fun _ _ => rfl) fun o s t x y => 
    @congr Prop Prop (pick o Or And _) (pick o Or And _) _ _ (congrArg (pick o Or And) (congrArg (signed s) (h x))) (congrArg (signed t) (h y))

theorem truth_model : Model t ρ β fun m => truth t ρ β m.succ m :=
  have stable (f : Nat) : ∀ g m, Nat.lt m f → Nat.lt m g → Eq (truth t ρ β f m) (truth t ρ β g m) :=
    Nat.rec (fun _ m a => (Nat.not_lt_zero m a).elim) (fun _ h g m a => Nat.casesOn g (fun b => (Nat.not_lt_zero m b).elim) fun g b =>
      says_same (fun x => h g x.1 (Nat.le_trans x.2 (Nat.le_of_lt_succ a)) (Nat.le_trans x.2 (Nat.le_of_lt_succ b))) (t m)) f
  fun m => @says_same _ ρ β (truth t ρ β m) (fun m => truth t ρ β m.succ m) m (fun x => stable m x.1.succ x.1 x.2 Nat.le.refl) (t m)

theorem all_spread {f : Bool → Nat → Nat} {m : Nat} (h : ∀ s m, Iff (All v (f s m)) (signed s (v m))) (s : Bool) :
    ∀ node : Node n m, Eq (v m) (says ρ β v m node) → Iff (All v (spread f s m node)) (signed s (v m)) :=
  Node.rec (fun _ _ => all_bit) (fun _ _ _ => all_bit) fun o a b x y =>
    have both (a b : Bool) := all_or.trans (and_congr (h a x.1) (h b y.1))
    o.casesOn (s.casesOn (fun e => (both a b).trans e.symm.to_iff) fun _ => all_bit)
      (s.casesOn (fun _ => all_bit) fun e => (both _ _).trans ((and_congr (signed_not a) (signed_not b)).trans (not_or.symm.trans (not_congr e.symm.to_iff))))

theorem all_flat (model : Model t ρ β v) : ∀ f s m, Iff (All v (flat t f s m)) (signed s (v m)) :=
  Nat.rec (fun _ _ => all_bit) fun _ h s m => all_spread h s (t m) (model m)

theorem excess_holds {m : Nat} (s : Bool) : ∀ node : Node n m, signed s (says ρ β v m node) → Int.le (value ρ (excess s m node)) (ofNat Nat.zero) :=
  Node.rec (fun _ _ => Int.le_refl _) (fun _ _ => s.casesOn Int.sub_nonpos_of_le fun h => Int.sub_nonpos_of_le (Int.add_one_le_of_lt (Int.lt_of_not_ge h))) fun _ _ _ _ _ _ => Int.le_refl _

theorem total_holds (model : Model t ρ β v) : ∀ parts : Parts, All v (used parts) → Int.le (value ρ (total t parts)) (ofNat Nat.zero) :=
  List.rec (fun _ => Int.le_refl _) fun p _ h x => Int.add_nonpos (Int.mul_nonpos_of_nonneg_of_nonpos (Int.natCast_nonneg p.2)
    (excess_holds p.1.1 _ ((congrArg (signed p.1.1) (model p.1.2)).mp (all_bit.mp (all_or.mp x).1)))) (h (all_or.mp x).2)

theorem run_never (model : Model t ρ β v) (u : Eq (ρ Nat.zero) (ofNat one)) (B : Nat) :
    ∀ step kept, (∀ i, Not (All v (kept i))) → Not (All v (run t B step kept)) :=
  have joined (s : Bool) (m : Nat) : Not (All v (join t s m)) := denied (all_flat model m s m).mp
  Step.rec
    (fun s _ m _ _ _ => pick_if (fun x => Not (All v x)) (fun c => denied fun x => all_bit.mp (all_covers c ((all_flat model m s m).mpr (all_bit.mp x)))) (joined s m))
    (fun s m _ _ => joined s m)
    (fun k parts _ _ => pick_if (fun x => Not (All v x)) (fun c x => Int.not_le_of_gt (Int.ofNat_succ_pos k)
      (Int.le_trans (Int.le_of_eq (Int.eq_of_sub_eq_zero (vanishes_zero c u)).symm) (total_holds model parts x))) (joined true k))
    (fun i _ k => k i)
    (fun _ _ _ _ a b kept k => resolve_never (a kept k) (b kept k))
    fun _ _ a b kept k => b _ (Nat.rec (a kept k) fun i _ => k i)
end

theorem sound : Sound := fun n root B t step ρ β u c h =>
  run_never (@truth_model n t ρ β) u B step _ (fun m => denied (all_flat truth_model m true m).mp) (all_covers c ((all_flat truth_model root false root).mpr h))

end
end Checker
