/- A checker of refutations in linear integer arithmetic. ../testdata/soundness.lean proves `Sound`.

A formula is a table of nodes. A literal is a node and a sign, and a set of literals is
the bits of a number. Each step of a refutation gives a set that cannot all hold, and the
last must hold only conjuncts of the formula.

This text is read in each run, and the kernel runs it, so it is written for speed: with
recursors instead of `match`, and no notation that needs an instance. What `truth` unfolds
is an `abbrev`, so that the kernel, comparing it with the hypotheses, unfolds that side first. -/
namespace Checker
set_option genSizeOf false
set_option genInjectivity false
set_option genCtorIdx false
open Int (ofNat)

inductive Sum (n : Nat) : Type
  | num (k : Nat) | atom (i : Fin n) | add (a b : Sum n) | sub (a b : Sum n) | mul (k : Nat) (a : Sum n)
inductive Node (n m : Nat) : Type
  | atom (i : Nat) | le (a b : Sum n) | gate (isOr s t : Bool) (x y : Fin m)
def Table (n : Nat) : Type := ∀ m, Node n m

noncomputable abbrev one : Nat := nat_lit 1
noncomputable abbrev two : Nat := nat_lit 2
noncomputable abbrev pick {T : Type} (c : Bool) (yes no : T) : T := @Bool.rec (fun _ => T) no yes c
noncomputable abbrev iterate {T : Type} (zero : T) (step : T → T) (n : Nat) : T := @Nat.rec (fun _ => T) zero (fun _ => step) n
-- `f n`, with `n` worked out first, so that the kernel finds it in its cache.
noncomputable abbrev strict {T : Type} (f : Nat → T) (n : Nat) : T := @Nat.rec (fun _ => T) (f n) (fun m _ => f m) n.succ
variable {n : Nat}

-- What a table says, given the values of its integer atoms and of its other atoms.
noncomputable abbrev value (ρ : Nat → Int) : Sum n → Int :=
  @Sum.rec n (fun _ => Int) ofNat (fun i => ρ i.1) (fun _ _ => Int.add) (fun _ _ => Int.sub) fun k _ => Int.mul (ofNat k)
noncomputable abbrev signed (s : Bool) (p : Prop) : Prop := pick s (Not p) p
noncomputable abbrev says (ρ : Nat → Int) (β v : Nat → Prop) (m : Nat) : Node n m → Prop :=
  @Node.rec n m (fun _ => Prop) β (fun a b => Int.le (value ρ a) (value ρ b)) fun o s t x y => pick o Or And (signed s (v x.1)) (signed t (v y.1))
noncomputable abbrev truth (t : Table n) (ρ : Nat → Int) (β : Nat → Prop) : Nat → Nat → Prop := iterate β fun v => strict fun m => says ρ β v m (t m)

-- A sum is zero for all values if it is zero where atom `i` is `B ^ i`, for a `B` above
-- every coefficient. That takes one big number for each node. Atom 0 is the number 1.
noncomputable def weight : Sum n → Nat := @Sum.rec n (fun _ => Nat) id (fun _ => one) (fun _ _ => Nat.add) (fun _ _ => Nat.add) fun k _ => Nat.mul k
noncomputable def power (B i : Nat) : Int := ofNat (Nat.pow B i)
noncomputable def vanishes (B : Nat) (e : Sum n) : Bool := Bool.and' (Nat.blt (weight e) B) (Int.beq' (value (power B) e) (ofNat Nat.zero))

-- Sets of literals. `flat` gives the conjuncts of one, and `excess` what it says is at most zero.
noncomputable def bit (s : Bool) (m : Nat) : Nat := Nat.pow two (Nat.add (Nat.mul two m) s.toNat)
noncomputable def spread (f : Bool → Nat → Nat) (s : Bool) (m : Nat) : Node n m → Nat := @Node.rec n m (fun _ => Nat) (fun _ => bit s m) (fun _ _ => bit s m)
  fun o a b x y => pick o (pick s (Nat.lor (f a.not x.1) (f b.not y.1)) (bit s m)) (pick s (bit s m) (Nat.lor (f a x.1) (f b y.1)))
noncomputable def flat (t : Table n) : Nat → Bool → Nat → Nat := iterate bit fun f s => strict fun m => spread f s m (t m)
noncomputable def excess (s : Bool) (m : Nat) : Node n m → Sum n :=
  @Node.rec n m (fun _ => Sum n) (fun _ => Sum.num Nat.zero) (fun a b => pick s (Sum.sub (Sum.add b (Sum.num one)) a) (Sum.sub a b)) fun _ _ _ _ _ => Sum.num Nat.zero
noncomputable def covers (a b : Nat) : Bool := Nat.beq (Nat.lor a b) a
noncomputable def resolve (s : Bool) (m a b : Nat) : Nat := Nat.lor (Nat.xor a (bit s m)) (Nat.xor b (bit s.not m))

-- A literal implies a conjunct; its conjuncts imply it; multiples of inequalities add up
-- to `slack + 1 ≤ 0`; a set that was kept; resolution; and a set to keep for the second step.
inductive Step : Type
  | take (s r : Bool) (m k : Nat) | join (s : Bool) (m : Nat) | addUp (slack : Nat) (parts : List (Prod (Prod Bool Nat) Nat))
  | recall (i : Nat) | resolve (s : Bool) (m : Nat) (a b : Step) | keep (a b : Step)
def Parts : Type := List (Prod (Prod Bool Nat) Nat)
noncomputable def used : Parts → Nat := @List.rec _ (fun _ => Nat) Nat.zero fun p _ => Nat.lor (bit p.1.1 p.1.2)
noncomputable def total (t : Table n) : Parts → Sum n := @List.rec _ (fun _ => Sum n) (Sum.num Nat.zero) fun p _ => Sum.add (Sum.mul p.2 (strict (fun m => excess p.1.1 m (t m)) p.1.2))
noncomputable def join (t : Table n) (s : Bool) (m : Nat) : Nat := Nat.lor (flat t m s m) (bit s.not m)
noncomputable def run (t : Table n) (B : Nat) : Step → (Nat → Nat) → Nat := @Step.rec (fun _ => (Nat → Nat) → Nat)
  (fun s r m k _ => pick (covers (flat t m s m) (bit r k)) (Nat.lor (bit s m) (bit r.not k)) (join t s m))
  (fun s m _ => join t s m)
  (fun k parts _ => pick (vanishes B (Sum.sub (total t parts) (Sum.num k.succ))) (used parts) (join t true k))
  (fun i kept => kept i)
  (fun s m _ _ a b kept => resolve s m (a kept) (b kept))
  fun _ _ a b kept => b (@Nat.rec (fun _ => Nat) (a kept) fun i _ => kept i)

-- Reading the two numbers, which needs no proof. The table has 52 bits for each node: two
-- fields of 24 and the kind. A step has 3 bits for its rule, 21 for a literal or a count,
-- and then its parts. The first of two parts follows its length, in 24 bits.
noncomputable def fuel : Nat := nat_lit 1000000
noncomputable def low (x : Nat) : Nat := Nat.land x (nat_lit 0xffffff)
noncomputable def rest (x : Nat) : Nat := Nat.shiftRight x (nat_lit 24)
noncomputable def bits (x start count : Nat) : Nat := Nat.mod (Nat.shiftRight x start) (Nat.pow two count)
noncomputable def word (x m : Nat) : Nat := bits x (Nat.mul (nat_lit 52) m) (nat_lit 52)
noncomputable def flag (x n : Nat) : Bool := Nat.beq (Nat.land x n) n
noncomputable def odd (l : Nat) : Bool := flag l one
noncomputable def half (l : Nat) : Nat := Nat.div l two
noncomputable def first (x : Nat) : Nat := Nat.mod (rest x) (Nat.pow two (low x))
noncomputable def second (x : Nat) : Nat := Nat.shiftRight (rest x) (low x)
noncomputable def right (w : Nat) : Nat := low (rest w)
noncomputable def numeral (x w : Nat) : Nat := bits x (low w) (right w)
noncomputable def readLeaf (n x w : Nat) : Sum n.succ := pick (flag w (nat_lit 0x2000000000000)) (Sum.num (numeral x w)) (Sum.atom (Fin.ofNat _ (low w)))
noncomputable def readPair {n : Nat} (x : Nat) (f : Nat → Sum n) (w : Nat) : Sum n :=
  pick (flag w (nat_lit 0x2000000000000)) (Sum.mul (numeral x (word x (low w)))) (pick (flag w (nat_lit 0x4000000000000)) Sum.sub Sum.add (f (low w))) (f (right w))
noncomputable def readSum (n x : Nat) : Nat → Sum n.succ := iterate (fun _ => Sum.num Nat.zero)
  (fun f m => strict (fun w => pick (flag w (nat_lit 0x1000000000000)) (readLeaf n x) (readPair x f) w) (word x m)) fuel
noncomputable def readGate (n m w : Nat) : Node n m.succ :=
  Node.gate (flag w (nat_lit 0x1000000000000)) (odd w) (odd (rest w)) (Fin.ofNat _ (half (low w))) (Fin.ofNat _ (half (right w)))
noncomputable def readAtom (n m x w : Nat) : Node n.succ m := pick (flag w (nat_lit 0x1000000000000)) (Node.atom (low w)) (Node.le (readSum n x (low w)) (readSum n x (right w)))
noncomputable def readNode (n x m w : Nat) : Node n.succ m.succ := pick (flag w (nat_lit 0x2000000000000)) (readAtom n _ x) (readGate _ m) w
noncomputable def readTable (n x : Nat) : Table n.succ := @Nat.rec (Node n.succ) (Node.atom Nat.zero) fun m _ => readNode n x m (word x m.succ)
noncomputable def readParts : Nat → Nat → Parts := iterate (fun _ => List.nil) fun f x => List.cons ((odd x, half (low x)), first (rest x)) (f (second (rest x)))
noncomputable def number (x : Nat) : Nat := Nat.shiftRight (low x) (nat_lit 3)
noncomputable def literal {T : Type} (f : Bool → Nat → T) (l : Nat) : T := strict (pick (odd l) (f true) (f false)) (half l)
noncomputable def readRule (x : Nat) : Step := pick (flag x two) (pick (odd x) (Step.recall (number x)) (Step.addUp (first (rest x)) (readParts (number x) (second (rest x)))))
  (literal (pick (odd x) Step.join fun s m => Step.take s (odd (rest x)) m (half (rest x))) (number x))
noncomputable def readFork (f : Nat → Step) (x : Nat) : Step :=
  pick (odd x) Step.keep (Step.resolve (odd (number x)) (half (number x))) (f (first (rest x))) (f (second (rest x)))
noncomputable def readStep : Nat → Step := iterate Step.recall (fun f x => pick (flag x (nat_lit 4)) (readFork f) readRule x) fuel

-- The elaborator reads `kernel p q` as `q`, by its hook for unfolding, and the kernel as `p`.
-- So the kernel alone does the computing, which it does many times faster.
def kernel (p q : Prop) : Prop := p
def kernel._sunfold (p q : Prop) : Prop := q
theorem kernel_holds {p q : Prop} : kernel p q → p := by delta kernel; exact id
def Sound : Prop := ∀ (n root B : Nat) (t : Table n.succ) (step : Step) (ρ : Nat → Int) (β : Nat → Prop), Eq (ρ Nat.zero) (ofNat one) →
  Eq (covers (flat t root false root) (run t B step (join t true))) true → Not (truth t ρ β root.succ root)
theorem refuted {p : Prop} (sound : Sound) (n root B table steps : Nat) (ρ : Lean.RArray Int) (β : Lean.RArray Prop) (h : p)
    (says : p → kernel (truth (readTable n table) ρ.get β.get root.succ root) p)
    (u : kernel (Eq (ρ.get Nat.zero) (ofNat one)) (Eq (ofNat one) (ofNat one)))
    (c : kernel (Eq (covers (flat (readTable n table) root false root) (run (readTable n table) B (readStep steps) (join (readTable n table) true))) true) (Eq true true)) : False :=
  sound n root B _ _ _ _ (kernel_holds u) (kernel_holds c) (kernel_holds (says h))
end Checker
