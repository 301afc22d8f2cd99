-- The proofs of package logic's facts. The test prints each statement from the term
-- that provers are given, and follows it with the tactics under its name here.

theorem item_nat {T : Type} [Inhabited T] (s : List T) (n : Nat) : item s n = s[n]?.getD default := by
  simp [item, show ¬(n : Int) < 0 by omega]

theorem item_eq {T : Type} [Inhabited T] (s : List T) (i : Int) (h : 0 ≤ i) : item s i = s[i.toNat]?.getD default := by
  rw [← item_nat, Int.toNat_of_nonneg h]

theorem implies_or {p q : Prop} (h : p → q) : ¬p ∨ q := by grind

theorem len_eq {T : Type} (s : List T) : len s = s.length := rfl
theorem push_eq {T : Type} (s : List T) (x : T) : push s x = s ++ [x] := rfl
theorem concat_eq {T : Type} (s t : List T) : concat s t = s ++ t := rfl

theorem contains_iff {T : Type} [Inhabited T] (s : List T) (x : T) :
    contains s x ↔ ∃ i, 0 ≤ i ∧ i < len s ∧ item s i = x := by
  simp only [contains, List.mem_iff_getElem, len_eq]
  constructor
  · rintro ⟨n, h, e⟩
    exact ⟨n, by omega, by omega, by simp [item_nat, h, e]⟩
  · rintro ⟨i, l, h, e⟩
    exact ⟨i.toNat, by omega, by grind [item_eq]⟩

theorem list_ext {T : Type} [Inhabited T] (s t : List T) (l : len s = len t)
    (h : ∀ i, 0 ≤ i → i < len s → item s i = item t i) : s = t := by
  simp only [len_eq] at l h
  refine List.ext_getElem (by omega) fun n a b => ?_
  simpa [item_nat, a, b] using h n (by omega) (by omega)

theorem put_entries {K V : Type} (m : Dict K V) (k : K) (v : V) :
    (put m k v).1 = (if k ∈ m.1.1 then m.1.1 else m.1.1 ++ [k], fun l => if l = k then some v else m.1.2 l) := by
  have ⟨a, b⟩ := m.2
  exact congrArg Subtype.val (dif_pos ⟨by grind, by grind⟩)

theorem remove_entries {K V : Type} (m : Dict K V) (k : K) :
    (remove m k).1 = (m.1.1.filter (· ≠ k), fun l => if l = k then none else m.1.2 l) := by
  have ⟨a, b⟩ := m.2
  exact congrArg Subtype.val (dif_pos ⟨a.filter _, by grind⟩)

theorem dict_ext {K V : Type} [Inhabited V] (m o : Dict K V) (e : keys m = keys o)
    (h : ∀ k, has m k → lookup m k = lookup o k) : m = o := by
  refine Subtype.ext (Prod.ext e (funext fun k => ?_))
  have a := m.2.2 k
  have b := o.2.2 k
  have c := h k
  simp only [keys, has, lookup] at e c
  cases x : m.1.2 k <;> cases y : o.1.2 k <;> simp_all

theorem filter_split {K : Type} (l : List K) (n : Nat) (h : n < l.length) (d : l.Nodup) :
    l.filter (· ≠ l[n]) = l.take n ++ l.drop (n + 1) := by
  induction l generalizing n with
  | nil => simp at h
  | cons a l ih =>
    cases n with
    | zero => simp; grind
    | succ n =>
      have := ih n (by simpa using h) (by grind)
      have : a ≠ l[n]'(by simpa using h) := by grind
      simp_all

-- fact: len_nonneg push_last push_at concat_len concat_left concat_right concat_from_right
-- fact: slice_at slice_from update_here update_elsewhere
  simp only [len_eq, push_eq, concat_eq, slice, update]
  grind [item_eq]

-- fact: slice_len
  intro s a b
  refine (Classical.em _).symm.imp_right fun h => ⟨?_, (Classical.em _).symm.imp_right fun e => ?_⟩
  · simp only [slice, len_eq, List.length_drop, List.length_take] at h ⊢
    omega
  · have : a = 0 ∧ b = len s := by omega
    simp [this, slice, len_eq]

-- fact: at_element contains_index rare_contains_same
  simp only [contains_iff, same]
  grind

-- fact: rare_at_negative
  grind [item]

-- fact: rare_ends
  intro s
  have := (contains_iff s (item s 0)).mpr
  have := (contains_iff s (item s (len s - 1))).mpr
  grind

-- fact: same_seq
  intro s t
  have := list_ext s t
  simp only [same]
  grind

-- fact: within_at
  intro s n i
  have := (contains_iff s (item s i)).mpr
  simp only [within, contains] at *
  grind

-- fact: within_not
  intro s n
  have := contains_iff s
  simp only [within, contains] at *
  grind

-- fact: push_contains concat_contains
  simp only [contains, push_eq, concat_eq, same]
  grind

-- fact: clamp_value
  grind [clamp]

-- fact: empty_has
  exact fun _ => List.not_mem_nil

-- fact: empty_keys
  rfl

-- fact: put_here put_has put_lookup put_keys remove_has remove_lookup keys_has
  simp only [has, lookup, keys, same, contains, push_eq, put_entries, remove_entries]
  all_goals grind

-- fact: remove_keys
  intro m k
  by_cases h : has m k <;> simp only [h, if_true, if_false]
  · obtain ⟨n, l, rfl⟩ := List.mem_iff_getElem.mp h
    intro all
    have := all n
    have split := filter_split m.1.1 n l m.2.1
    simp only [keys, remove_entries, split, len_eq, item_nat, concat_eq, slice] at this
    simp [l] at this
    omega
  · apply dict_ext <;> simp only [has, lookup, keys, remove_entries] at *
    · simp; grind
    · grind

-- fact: keys_at
  intro m i
  have := (contains_iff (keys m) (item (keys m) i)).mpr
  simp only [has, contains, keys] at *
  grind

-- fact: keys_first
  intro m
  have := (contains_iff (keys m) (item (keys m) 0)).mpr
  simp only [has, contains, keys] at *
  grind

-- fact: keys_distinct
  intro m i j
  have := List.pairwise_iff_getElem.mp m.2.1 i.toNat j.toNat
  simp only [keys, len_eq]
  grind [item_eq]

-- fact: same_map
  intro m o
  have := dict_ext m o
  simp only [same]
  grind

-- fact: times_commutes times_units native_times
  simp only [times]
  all_goals grind

-- fact: times_signs
  intro a b
  have := @Int.mul_nonneg (a - 1) (b - 1)
  have := @Int.mul_nonneg (a - 1) (-b - 1)
  have := @Int.mul_nonneg (-a - 1) (-b - 1)
  simp only [times]
  grind

-- fact: times_order
  intro a b c
  have := @Int.mul_nonneg a (c - b - 1)
  have := @Int.mul_nonneg (-a) (c - b - 1)
  simp only [times]
  grind

-- fact: div_mod
  intro a b
  have := Int.mul_fdiv_add_fmod a b
  have := @Int.fmod_nonneg_of_pos a b
  have := @Int.fmod_lt_of_pos a b
  have := @Int.fmod_nonneg_of_pos (-a) (-b)
  have := @Int.fmod_lt_of_pos (-a) (-b)
  have := Int.neg_fmod_neg a b
  simp only [times, div, mod]
  omega

-- fact: div_shrinks
  intro a b
  have := Int.mul_fdiv_add_fmod a b
  have := @Int.fmod_nonneg_of_pos a b
  have := @Int.fdiv_nonneg a b
  have := @Int.mul_nonneg (b - 2) (a.fdiv b)
  simp only [div]
  grind

-- fact: display
  intros
  simp +zetaDelta [len_eq, item_eq]

-- fact: same_parts rare_congruence
  simp only [same]
  grind

-- fact: table
  intro none
  have := none ((List.range n_1.toNat).map fun i => elem_1 (Int.ofNat i))
  grind [len_eq, item_eq]

-- fact: shuffle
  refine implies_or fun p => ⟨by simp [len_eq, p.length_eq], fun _ => propext p.mem_iff, fun i => ?_⟩
  have := (contains_iff out_1 (item out_1 i)).mpr
  have := p.mem_iff (a := item out_1 i)
  simp only [contains] at *
  grind

-- fact: shuffle_keys
  refine implies_or fun p => ⟨by simp [len_eq, p.length_eq], fun _ => propext p.mem_iff, fun i => ?_, fun i j => ?_⟩
  · have := (contains_iff out_1 (item out_1 i)).mpr
    have := p.mem_iff (a := item out_1 i)
    simp only [contains, has, keys] at *
    grind
  · have := List.pairwise_iff_getElem.mp (p.nodup_iff.mpr m_1.2.1) i.toNat j.toNat
    grind [len_eq, item_eq]
