//! What no table can say of Python's library: how its words stand in the text, and how its bases shape a class.

use vocable_ir::{Enum, Form, Mention};

pub(super) const READERS: &[(Mention, &[&str])] = &[
    (Mention::Dotted, &[]),
    (Mention::Quoted, &["getattr"]),
    (Mention::Quoted, &["__dict__"]),
    (Mention::Quoted, &["vars"]),
    (Mention::Keyword, &["match", "case"]),
];

pub(super) const ASSIGNERS: &[(Mention, &[&str])] = &[
    (Mention::Assigned, &[]),
    (Mention::Quoted, &["setattr"]),
    (Mention::Quoted, &["__setattr__"]),
    (Mention::Quoted, &["__dict__"]),
    (Mention::Quoted, &["vars"]),
    (Mention::Quoted, &["globals"]),
    (Mention::Quoted, &["locals"]),
    (Mention::Keyword, &["__dict__"]),
    (Mention::Keyword, &["vars"]),
    (Mention::Keyword, &["globals"]),
    (Mention::Keyword, &["locals"]),
    (Mention::Keyword, &["replace", "dataclasses"]),
    (Mention::Keyword, &["replace", "copy"]),
    (Mention::Keyword, &["_replace"]),
    (Mention::Keyword, &["evolve"]),
];

pub(super) const REPLACERS: &[(Mention, &[&str])] =
    &[(Mention::Keyword, &["_replace"]), (Mention::Keyword, &["replace", "copy"])];

/// Whether the arguments of an `isinstance` ask only for the built-in sequences and sets.
pub(super) fn names_sequences(arguments: &str) -> bool {
    let classes = arguments.split_once(',').map_or("", |(_, classes)| classes);
    let mut names = classes.split(|it: char| " \t\r\n(),|".contains(it)).filter(|it| !it.is_empty()).peekable();
    names.peek().is_some() && names.all(|it| ["list", "tuple", "set", "frozenset"].contains(&it))
}

/// The names with a meaning here that `from module import *` brings.
pub(super) fn modelled_names(module: &str) -> &'static [&'static str] {
    match module {
        "dataclasses" => &["dataclass", "field", "replace"],
        "typing" => &["cast", "get_args", "overload", "NamedTuple", "Literal", "Optional", "Union"],
        "functools" => &["cache", "cached_property", "lru_cache", "partial", "wraps"],
        "collections" => &["defaultdict", "namedtuple"],
        "enum" => &["Enum", "StrEnum", "unique"],
        _ => &[],
    }
}

/// Whether an operator or a builtin runs the method of this name.
pub(super) fn is_called_implicitly(method: &str) -> bool {
    method.starts_with("__") && method.ends_with("__") && method != "__init__"
}

pub(super) fn enumeration(base: &str, mixes_in_str: bool) -> Option<Enum> {
    let shows_value = base.ends_with("StrEnum") || base == "TextChoices" || base == "ReprEnum" && mixes_in_str;
    let is_enum = base.ends_with("Enum") || matches!(base, "Flag" | "IntFlag" | "IntegerChoices" | "Choices");
    let textual = shows_value || mixes_in_str;
    (shows_value || is_enum).then_some(Enum {
        textual,
        is_tag: false,
        is_spelt: true,
        shows_value,
        show_hook: "__str__",
        format_hook: "__format__",
        missing_hook: "_missing_",
    })
}

pub(super) fn form_of_base(base: &str) -> Option<Form> {
    match base {
        "TypedDict" | "Protocol" => Some(Form::Structural),
        "NamedTuple" => Some(Form::Record { indexable: true }),
        _ => None,
    }
}

pub(super) fn intercepts(method: &str) -> bool {
    matches!(method, "__getattr__" | "__getattribute__" | "__setattr__" | "__get__" | "__new__")
}

/// Attributes of a web framework's `request` that hold what the client sent.
pub(super) fn is_request_data(attribute: &str) -> bool {
    matches!(attribute, "json" | "body" | "data" | "form" | "args" | "GET" | "POST" | "query_params")
}

/// Modules that a file elsewhere in the tree does not stand in for.
const STANDARD_MODULES: &str = "\
    abc aifc argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect builtins bz2 \
    cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall concurrent \
    configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal \
    difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput \
    fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq \
    hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 \
    linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt \
    multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib \
    pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd \
    py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy \
    sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd \
    sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau \
    symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap threading time timeit \
    tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata \
    unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp \
    zipfile zipimport zlib zoneinfo";

pub(super) fn is_standard_module(name: &str) -> bool {
    STANDARD_MODULES.split(' ').any(|it| it == name)
}

/// Whether a context manager is named as a lock is, and so lets every exception through.
pub(super) fn names_a_lock(name: &str) -> bool {
    let name = super::last_name(name).to_lowercase();
    name == "lock" || name.ends_with("_lock")
}
