# A function goes by the last two names of its path, and a method by its name and its number of arguments. Those of
# `Iterator` count only where the receiver visibly is one.
library: "*"
models:
  - { name: [Some, Ok, Cow.Borrowed, Cow.Owned, Value.String, Box.new, Box.pin, Rc.new, Rc.clone, Arc.new, Arc.clone],
      means: returns }
  - { name: Err, means: discards }
  - { name: [String.from, Cow.from, Value.from, Box.from, Rc.from, Arc.from, str.to_owned, .into/0, .as_str/0,
      .into_boxed_str/0], means: converts }
  - { name: [String.new, String.default, String.with_capacity], means: blank }
  - { name: [LazyLock.new, LazyCell.new, Lazy.new], means: invokes }
  - name: [Vec.new, Vec.default, Vec.from, Vec.from_iter, VecDeque.new, VecDeque.default, VecDeque.from,
      VecDeque.from_iter, HashSet.new, HashSet.default, HashSet.from, HashSet.from_iter, BTreeSet.new, BTreeSet.default,
      BTreeSet.from, BTreeSet.from_iter, IndexSet.new, IndexSet.default, IndexSet.from, IndexSet.from_iter]
    means: list
  - name: [HashMap.new, HashMap.default, HashMap.from, HashMap.from_iter, BTreeMap.new, BTreeMap.default, BTreeMap.from,
      BTreeMap.from_iter, IndexMap.new, IndexMap.default, IndexMap.from, IndexMap.from_iter, Map.new, Map.default,
      Map.from, Map.from_iter]
    means: table
  - { name: [process.exit, process.abort], means: exits }
  - { name: [env.var, env.args, env.vars, fs.read_to_string, fs.read, io.read_to_string, io.stdin, .json/0, .text/0],
      means: input }
  - name: [.clone/0, .to_owned/0, .into_owned/0, .as_ref/0, .as_deref/0, .as_slice/0, .borrow/0, .deref/0, .cloned/0,
      .copied/0, .unwrap/0, .unwrap_or_default/0, .ok/0, .transpose/0, .as_mut/0, .as_deref_mut/0, .take/0, .iter/0,
      .into_iter/0, .iter_mut/0, .peekable/0, .as_array/0, .as_object/0, .as_object_mut/0, .expect/1, .ok_or/1,
      .context/1]
    means: returns-or-not
  - { name: .then_some/1, means: returns-or-not, argument: 1 }
  - { name: [.ok_or_else/1, .map_err/1, .with_context/1], means: beside }
  - { name: .to_string/0, means: show }
  - { name: [.to_lowercase/0, .to_ascii_lowercase/0], means: lower }
  - { name: [.to_uppercase/0, .to_ascii_uppercase/0], means: upper }
  - { name: .trim/0, means: trim }
  - { name: .trim_start/0, means: trim-start }
  - { name: .trim_end/0, means: trim-end }
  - { name: .replace/2, means: replace-all }
  - { name: .join/1, means: join, argument: 1 }
  - { name: [.unwrap_or/1, .or/1], means: choose }
  - { name: [.unwrap_or_else/1, .or_else/1], means: or-else }
  - { name: [.get/1, .get_mut/1], means: get-item }
  - { name: [.first/0, .last/0, .next/0, .next_back/0, .min/0, .max/0, .first_mut/0, .last_mut/0, .nth/1],
      means: any-element }
  - { name: [.pop/0, .pop_front/0, .pop_back/0], means: take }
  - { name: [.push/1, .push_back/1], means: add, argument: 1 }
  - { name: [.insert/1, .push_front/1], means: insert, argument: 1 }
  - { name: .insert/2, means: set-item }
  - { name: [.extend/1, .extend_from_slice/1], means: extend }
  - { name: [.sort/0, .sort_unstable/0, .reverse/0, .dedup/0, .clear/0], means: disturb }
  - { name: [.to_vec/0, .Iterator.rev/0, .Iterator.take/1, .Iterator.skip/1], means: select }
  - { name: .chain/1, means: chain }
  - { name: .enumerate/0, means: enumerate }
  - { name: .Iterator.zip/1, means: zip }
  - { name: [.keys/0, .into_keys/0], means: keys }
  - { name: [.values/0, .into_values/0, .values_mut/0], means: values }
  - { name: [.Iterator.map/1, .Iterator.filter_map/1], means: walk-map }
  - { name: .Iterator.filter/1, means: walk-filter }
  - { name: .Iterator.find/1, means: walk-find }
  - { name: [.Iterator.any/1, .Iterator.all/1, .Iterator.for_each/1, .Iterator.position/1], means: walk-visit }
  - { name: [.map/1, .and_then/1], means: pipe }
  - { name: [.is_some_and/1, .is_none_or/1, .is_ok_and/1], means: pipe-test }
  - { name: [.contains/1, .contains_key/1], means: holds }
  - { name: .eq/1, means: is-equal }
  - name: [drop, .len/0, .is_empty/0, .is_some/0, .is_none/0, .is_ok/0, .is_err/0, .is_null/0, .count/0, .starts_with/1,
      .ends_with/1, .eq_ignore_ascii_case/1, .cmp/1]
    means: inspects

  # A lock, a cell and their guards stand for what they hold.
  - { name: [Option, Result, Box, Rc, Arc, Cow, Pin, Future, Json, State, Extension], means: wrapper-type }
  - { name: [Vec, VecDeque, HashSet, BTreeSet, IndexSet, Iterator, IntoIterator, Stream], means: collection-type }
  - { name: [HashMap, BTreeMap, IndexMap, DashMap], means: table-type }
  - name: [Mutex<T>, RwLock<T>, RefCell<T>, Cell<T>, OnceLock<T>, OnceCell<T>, LazyLock<T>, MutexGuard<T>,
      RwLockReadGuard<T>, RwLockWriteGuard<T>, Ref<T>, RefMut<T>]
    extends: T
  - { name: [Mutex.new, RwLock.new, RefCell.new, Cell.new, mem.take], type: <T>(T) -> T }
  - name: [.lock(), .try_lock(), .read(), .write(), .borrow_mut(), .into_inner(), .default(), .from(), .try_from(),
      .from_str(), .parse(), .try_parse(), .collect(), .drain(), .flatten(), .inspect_err()]
    type: (*any) -> Self
  - { name: [remove(), swap_remove(), or_insert(), or_insert_with(), or_default()], of: list,
      type: (*any) -> element<Self> }
  - { name: [retain(), retain_mut(), sort_by_key(), sort_by(), sort_by_cached_key(), sort_unstable_by(),
      sort_unstable_by_key(), dedup_by_key()], of: list, type: "((element<Self>, element<Self>) -> any) -> none" }
  - { name: [and_modify(), take_while(), skip_while(), inspect()], of: list, type: ((element<Self>) -> any) -> Self }
  - { name: [max_by_key(), min_by_key()], of: list, type: ((element<Self>) -> any) -> element<Self> }
  - { name: remove(), of: map, type: (any) -> element<Self> }
  - { name: entry(), of: map, type: (any) -> list<element<Self>> }
  - { name: [Receiver<T>, UnboundedReceiver<T>], extends: own }
  - { name: [recv(), try_recv()], of: Receiver, type: () -> T }
  - { name: [recv(), try_recv()], of: UnboundedReceiver, type: () -> T }
  - { name: [String, str, PathBuf, Path, Uuid], extends: plain }
