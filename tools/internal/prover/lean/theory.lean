-- What the functions of package logic mean. Each paragraph uses only earlier ones,
-- and a run is given just those that declare a name which it mentions.

noncomputable def times (a b : Int) : Int := a * b

noncomputable def div (a b : Int) : Int := a.fdiv b

noncomputable def mod (a b : Int) : Int := a.fmod b

noncomputable def clamp (i n : Int) : Int := if i < 0 then max (i + n) 0 else min i n

def same {T : Type} (x y : T) : Prop := x = y

noncomputable def len {T : Type} (s : List T) : Int := Int.ofNat s.length

noncomputable def item {T : Type} [Inhabited T] (s : List T) (i : Int) : T :=
  s.getD (Int.toNat (if i < 0 then i + len s else i)) default

noncomputable def push {T : Type} (s : List T) (x : T) : List T := s.append [x]

noncomputable def concat {T : Type} (s t : List T) : List T := s.append t

noncomputable def slice {T : Type} (s : List T) (a b : Int) : List T := (s.take b.toNat).drop a.toNat

noncomputable def update {T : Type} (s : List T) (i : Int) (x : T) : List T := s.set i.toNat x

def contains {T : Type} (s : List T) (x : T) : Prop := x ∈ s

def within (s : List Int) (n : Int) : Prop := ∀ x ∈ s, 0 ≤ x ∧ x ≤ n

def Entries {K V : Type} (m : List K × (K → Option V)) : Prop := m.1.Nodup ∧ ∀ k, k ∈ m.1 ↔ m.2 k ≠ none

def Dict (K V : Type) : Type := Subtype (@Entries K V)
noncomputable instance {K V : Type} : Inhabited (Dict K V) := ⟨⟨([], fun _ => none), .nil, fun _ => ⟨nofun, (absurd rfl ·)⟩⟩⟩

noncomputable def dict {K V : Type} (m : List K × (K → Option V)) : Dict K V := if h : Entries m then ⟨m, h⟩ else default

noncomputable def empty {K V : Type} : Dict K V := default

noncomputable def keys {K V : Type} (m : Dict K V) : List K := m.1.1

def has {K V : Type} (m : Dict K V) (k : K) : Prop := k ∈ m.1.1

noncomputable def lookup {K V : Type} [Inhabited V] (m : Dict K V) (k : K) : V := (m.1.2 k).getD default

noncomputable def put {K V : Type} (m : Dict K V) (k : K) (v : V) : Dict K V :=
  dict (if k ∈ m.1.1 then m.1.1 else m.1.1 ++ [k], fun l => if l = k then some v else m.1.2 l)

noncomputable def remove {K V : Type} (m : Dict K V) (k : K) : Dict K V :=
  dict (m.1.1.filter (· ≠ k), fun l => if l = k then none else m.1.2 l)

-- A union of more than two nests to the right.
def Union2 (A B : Type) : Type := A ⊕ B
noncomputable instance {A B : Type} [Inhabited A] : Inhabited (Union2 A B) := ⟨Sum.inl default⟩
noncomputable def inLeft {A B : Type} (a : A) : Union2 A B := Sum.inl a
noncomputable def inRight {A B : Type} (b : B) : Union2 A B := Sum.inr b
def isLeft {A B : Type} (u : Union2 A B) : Prop := Sum.elim (fun _ => True) (fun _ => False) u
noncomputable def asLeft {A B : Type} [Inhabited A] (u : Union2 A B) : A := Sum.elim id (fun _ => default) u
noncomputable def asRight {A B : Type} [Inhabited B] (u : Union2 A B) : B := Sum.elim (fun _ => default) id u
theorem inLeft_is {A B : Type} [Inhabited A] (a : A) : isLeft (@inLeft A B a) ∧ asLeft (@inLeft A B a) = a := ⟨trivial, rfl⟩
theorem inRight_is {A B : Type} [Inhabited B] (b : B) : ¬isLeft (@inRight A B b) ∧ asRight (@inRight A B b) = b := ⟨id, rfl⟩
theorem isLeft_in {A B : Type} [Inhabited A] (u : Union2 A B) : isLeft u → inLeft (asLeft u) = u :=
  Sum.casesOn u (fun _ _ => rfl) (fun _ => False.elim)
theorem isRight_in {A B : Type} [Inhabited B] (u : Union2 A B) : ¬isLeft u → inRight (asRight u) = u :=
  Sum.casesOn u (fun _ => absurd trivial) (fun _ _ => rfl)
grind_pattern inLeft_is => @inLeft A B a
grind_pattern inRight_is => @inRight A B b
grind_pattern isLeft_in => isLeft u
grind_pattern isRight_in => isLeft u

-- One value stands for all: a counterexample, if there is any.
theorem hardest {T : Type} [Inhabited T] {p : T → Prop} {q : Prop} (h : (∀ x, p x) → q) : ∃ x, p x → q :=
  Classical.byContradiction fun n => n ⟨default, fun _ => h fun x => Classical.byContradiction fun m => n ⟨x, (absurd · m)⟩⟩
