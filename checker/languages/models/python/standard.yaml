# The builtins and the standard library. A name that starts with a dot is a method of any value.
models:
  - { name: [str, format], means: show }
  - { name: [list, set, collections::deque], means: list }
  - { name: [tuple, frozenset], means: frozen-list }
  - name: [asyncio::create_task, asyncio::ensure_future, asyncio::run, asyncio::wait_for, asyncio::shield, sys::intern,
      types::MappingProxyType, copy::deepcopy, vars]
    means: returns
  - { name: [typing::cast, typing_extensions::cast], means: returns, argument: 1 }
  - { name: [typing::cast, typing_extensions::cast], means: casts }
  - { name: [iter, sorted, reversed, random::sample, itertools::cycle, itertools::islice], means: select }
  - { name: [itertools::chain, .union], means: chain }
  - { name: [dict, collections::OrderedDict], means: mapping }
  - { name: [types::SimpleNamespace, argparse::Namespace], means: object }
  - { name: collections::defaultdict, means: defaulting }
  - { name: dict.fromkeys, means: from-keys }
  - { name: [copy::copy, .copy], means: copy }
  - { name: [dataclasses::replace, copy::replace, attr::evolve, attrs::evolve, ._replace], means: evolve }
  - { name: [next, anext, random::choice, secrets::choice], means: element }
  - { name: [min, max], means: choose }
  - { name: enumerate, means: enumerate }
  - { name: zip, means: zip }
  - { name: map, means: apply-map }
  - { name: filter, means: apply-filter }
  - { name: asyncio::to_thread, means: invokes }
  - { name: functools::partial, means: partial, type: "<F>(F, *any, **any) -> (*any, **any) -> result<F>" }
  - { name: [threading::Thread, multiprocessing::Process], means: spawns }
  - { name: threading::Timer, means: spawns, argument: 1 }
  - { name: asyncio::gather, means: tuple, type: "<T>(*T, **any) -> list<T>" }
  - { name: [asyncio::as_completed, concurrent::as_completed], means: select }
  - { name: [concurrent::ThreadPoolExecutor, concurrent::ProcessPoolExecutor],
      extends: "{ submit: <T>((*any) -> T, *any, **any) -> T, map: <T, U>((T) -> U, list<T>) -> list<U> }" }
  - { name: [typing::get_args, typing_extensions::get_args], means: literals }
  - { name: [.index, .count], means: locates }
  - { name: getattr, means: get-attribute }
  - { name: [operator::getitem, .get, .__getitem__], means: get-item }
  - { name: [setattr, object.__setattr__, .__setattr__], means: set-attribute }
  - { name: [operator::setitem, .__setitem__], means: set-item }
  - { name: isinstance, means: is-instance }
  - { name: type, means: class-of }
  - { name: globals, means: this-module }
  - { name: [importlib::import_module, __import__], means: imports }
  - { name: [dataclasses::field, attr::ib, attr::field, attrs::field, msgspec::field], means: field-default }
  - { name: [exit, quit, sys::exit, os::_exit, os::abort, typing::assert_never, typing_extensions::assert_never],
      means: exits }
  - name: [len, bool, int, float, print, any, all, object, abs, round, id, hash, ord, hasattr, callable, issubclass,
      inspect::signature, inspect::iscoroutinefunction, json::dump, pprint::pprint,
      warnings::warn, logging::debug, logging::info, logging::warning, logging::error,
      logging::exception, typing::NewType, functools::wraps, functools::update_wrapper, .startswith, .endswith,
      .issubset, .issuperset, .isdisjoint, .isdigit, .isalnum]
    means: inspects
  - { name: dataclasses::asdict, means: renders, type: "<T>(T) -> fields<T>" }
  - name: [repr, ascii, json::dumps, yaml::dump, yaml::safe_dump, pprint::pformat, range, dataclasses::fields,
      difflib::get_close_matches, click::Choice, collections::Counter, .log, .debug, .info, .warning, .error,
      .exception, .critical]
    means: renders
  - name: [input, open, os::getenv, os::environ, sys::argv, sys::stdin, json::load, json::loads, orjson::loads,
      yaml::load, yaml::safe_load, tomllib::load, tomllib::loads, ast::literal_eval, csv::reader, csv::DictReader,
      urllib::parse_qs, urllib::parse_qsl, .json, .get_json, .read, .readline, .readlines, .read_text, .fetchone,
      .fetchall, .groupdict]
    means: input
  - { name: [pickle::load, pickle::loads], means: input, type: "(*any, **any) -> any" }

  - { name: [.lower, .casefold], means: lower }
  - { name: .upper, means: upper }
  - { name: .capitalize, means: capitalize }
  - { name: .strip, means: trim }
  - { name: .lstrip, means: trim-start }
  - { name: .rstrip, means: trim-end }
  - { name: .replace, means: replace-all }
  - { name: .removeprefix, means: remove-prefix }
  - { name: .removesuffix, means: remove-suffix }
  - { name: .format, means: fill }
  - { name: .split, means: split }
  - { name: .join, means: join }
  - { name: [.pop, .popleft], means: take }
  - { name: .setdefault, means: set-default }
  - { name: [.append, .add], means: add, argument: 1 }
  - { name: .appendleft, means: insert, argument: 1 }
  - { name: .insert, means: insert, argument: 2 }
  - { name: .extend, means: extend }
  - { name: .update, means: merge-items }
  - { name: [random::shuffle, .sort, .reverse, .remove, .discard, .clear, .difference_update, .intersection_update],
      means: disturb }
  - { name: .keys, means: keys }
  - { name: .values, means: values }
  - { name: .items, means: entries }
  - { name: .intersection, means: intersection }
  - { name: .difference, means: difference }
  - { name: .__contains__, means: holds }
  - { name: [.submit, .call_soon, .call_soon_threadsafe], means: calls, argument: 1 }
  - { name: [.run_in_executor, .call_later], means: calls, argument: 2 }

  # Their keywords are their own options, whatever a slot is called.
  - { name: [typer::Option, typer::Argument], means: field-default }
  - { name: [command, callback], of: typer::Typer, means: validates, type: own }
  - name: [argparse::*, optparse::*, warnings::*, subprocess::*, click::*, typer::*, signal::*, .add_argument,
      .add_option, .addoption, .add_subparsers]
    means: configures
  - { name: [.parse_args, .parse_known_args], means: input }
  - { name: [click::command, click::group, click::option, click::argument], means: fills }

  - { name: [open, "*::nullcontext", "*::closing", "*::TemporaryDirectory", "*::NamedTemporaryFile", "*::Lock"],
      means: propagates }
  - { name: [object, "*::ABC", "*::Generic", "*::Protocol", "*::NamedTuple", "*::TypedDict"], means: plain-base }
  - { name: ["*::Model", msgspec::Struct], means: model-base }

  - { name: staticmethod, means: static }
  - { name: classmethod, means: of-class }
  - { name: [property, functools::cached_property, abc::abstractproperty, enum::property, "*::getter"], means: getter }
  - { name: ["*::setter", "*::deleter"], means: setter }
  - name: [functools::wraps, functools::cache, functools::lru_cache, functools::total_ordering, abc::abstractmethod,
      typing::override, typing::final, typing::runtime_checkable, typing_extensions::override, typing_extensions::final,
      enum::unique, enum::verify]
    means: transparent
  - { name: ["*::cache", "*::lru_cache", "*::cached_property"], means: caches }
  - { name: [dataclasses::dataclass, attr::s, attr::define, attr::frozen, attr::dataclass, attrs::define,
      attrs::frozen], means: record }
  - { name: [contextlib::contextmanager, contextlib::asynccontextmanager], means: wraps }

  - { name: "*::Literal", means: literal-type }
  - { name: ["*::Union", "*::Optional"], means: union-type }
  - name: ["*::Annotated", "*::Final", "*::ClassVar", "*::Required", "*::NotRequired", "*::ReadOnly", "*::Awaitable",
      "*::InitVar", "*::Unpack"]
    means: wrapper-type
  - name: [list, set, frozenset, "*::List", "*::Set", "*::FrozenSet", "*::Sequence", "*::MutableSequence",
      "*::Iterable", "*::Iterator", "*::AsyncIterable", "*::AsyncIterator", "*::Generator", "*::AsyncGenerator",
      "*::Collection", "*::AbstractSet", "*::deque", "*::Deque"]
    means: collection-type
  - { name: [tuple, "*::Tuple"], means: tuple-type }
  - name: [dict, "*::Dict", "*::Mapping", "*::MutableMapping", "*::defaultdict", "*::DefaultDict", "*::OrderedDict"]
    means: table-type
  - { name: [type, typing::Type], means: class-type }
  - { name: "*::Callable", means: function-type }
  - { name: ["*::TypeGuard", "*::TypeIs"], means: predicate-type }
  - { name: [object, "*::Any"], means: any-type }
  - { name: "*::Self", means: own-type }

  - { name: [str, int, float, bool, bytes, complex, Exception, BaseException], extends: plain }
  - { name: [list, set, frozenset, tuple, "*::List", "*::Sequence", "*::Iterable", "*::Iterator"], extends: list<any> }
  - { name: [dict, "*::Dict", "*::Mapping"], extends: "map<any, any>" }
  - { name: "*::Coroutine<A, B, T>", extends: T }
  - { name: [asyncio::Task<T>, asyncio::Future<T>, concurrent::Future<T>], extends: T }
  - { name: .result, type: () -> Self }
  - { name: [.__enter__, .__aenter__], type: () -> Self }
  # A generator that a decorator has made a context manager.
  - { name: [__enter__, __aenter__], of: list, type: () -> element<Self> }
  - name: ["*::ContextManager<T>", "*::AbstractContextManager<T>", "*::AsyncContextManager<T>",
      "*::AbstractAsyncContextManager<T>"]
    extends: "{ __enter__: () -> T, __aenter__: () -> T }"
  - { name: [queue::Queue<T>, asyncio::Queue<T>],
      extends: "{ get: (*any, **any) -> T, get_nowait: () -> T, put: (T, *any, **any) -> none,
      put_nowait: (T) -> none }" }
  - { name: contextvars::ContextVar<T>, extends: "{ get: (*any) -> T, set: (T) -> own }" }
  - { name: itertools::groupby, type: "<T>(list<T>, key: (T) -> any) -> list<[plain, list<T>]>" }
  - { name: itertools::batched, type: "<T>(list<T>, any) -> list<list<T>>" }
  - { name: itertools::chain.from_iterable, type: "<T>(list<list<T>>) -> list<T>" }
  - { name: [heapq::nsmallest, heapq::nlargest], type: "<T>(any, list<T>, key: (T) -> any) -> list<T>" }
  - { name: heapq::heappop, type: <T>(list<T>) -> T }

  # They give only values of their own.
  - name: [argparse::*, ast::*, datetime::*, decimal::*, hashlib::*, http::*, inspect::*, logging::*, os::*, pathlib::*,
      re::*, socket::*, sqlite3::*, subprocess::*, tarfile::*, time::*, urllib::*, uuid::*, zipfile::*]
    type: own
