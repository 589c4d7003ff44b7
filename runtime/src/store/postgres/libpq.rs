//! A safe face for libpq, which is built in. So a URL, the `PG…` variables and the files in the home folder mean
//! just what they mean to `psql`.
#![expect(unsafe_code, reason = "libpq is a C library")]

use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::os::fd::BorrowedFd;
use std::ptr::{null, null_mut};
use std::time::Duration;

use pq_sys::*;
use rustix::event::{PollFd, PollFlags, poll};

/// With each value as text, and null as an empty one.
pub(super) type Row = Vec<String>;

pub(super) enum Fault {
    /// libpq's words.
    Connection(String),
    /// The server's code and words.
    Server(String, String),
    Silence,
}

pub(super) struct Connection {
    handle: *mut PGconn,
    /// How long the server may stay silent.
    patience: Duration,
}

// SAFETY: libpq lets a connection pass between threads, and `&mut` keeps it to one at a time.
unsafe impl Send for Connection {}

/// # Safety
///
/// It must be null, or a C string.
unsafe fn text(pointer: *const c_char) -> String {
    // SAFETY: the caller has promised it.
    if pointer.is_null() { String::new() } else { unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned() }
}

/// Texts as C takes them, with a null pointer after the last. The pointers live as long as the strings.
fn c_array<'t>(texts: impl Iterator<Item = &'t str>) -> Result<(Vec<CString>, Vec<*const c_char>), Fault> {
    let nul = |_| Fault::Server("22021".to_owned(), "a text has a NUL byte".to_owned());
    let strings: Vec<CString> = texts.map(CString::new).collect::<Result<_, _>>().map_err(nul)?;
    let pointers = strings.iter().map(|it| it.as_ptr()).chain([null()]).collect();
    Ok((strings, pointers))
}

/// The options that a URL sets, unless it is malformed.
pub(super) fn parse(url: &str) -> Option<HashMap<String, String>> {
    let url = CString::new(url).ok()?;
    // SAFETY: the array ends with a null keyword, and is freed once its texts are copied.
    unsafe {
        let array = Some(PQconninfoParse(url.as_ptr(), null_mut())).filter(|array| !array.is_null())?;
        let options = (0..).map(|index| &*array.add(index)).take_while(|it| !it.keyword.is_null());
        let options = options.filter(|it| !it.val.is_null()).map(|it| (text(it.keyword), text(it.val))).collect();
        PQconninfoFree(array);
        Some(options)
    }
}

unsafe extern "C" fn ignore_notice(_: *mut c_void, _: *const c_char) {}

impl Connection {
    pub fn open(options: &HashMap<String, String>, patience: Duration) -> Result<Self, Fault> {
        let (keys, values) = (c_array(options.keys().map(|it| &**it))?, c_array(options.values().map(|it| &**it))?);
        // SAFETY: both arrays outlive the call. libpq takes even a null handle, as one that has failed.
        unsafe {
            let connection = Self { handle: PQconnectdbParams(keys.1.as_ptr(), values.1.as_ptr(), 0), patience };
            connection.check(PQstatus(connection.handle) == ConnStatusType::CONNECTION_OK)?;
            PQsetNoticeProcessor(connection.handle, Some(ignore_notice), null_mut());
            connection.check(PQsetnonblocking(connection.handle, 1) == 0).map(|()| connection)
        }
    }

    fn check(&self, is_well: bool) -> Result<(), Fault> {
        // SAFETY: the handle is this connection's.
        if is_well { Ok(()) } else { Err(Fault::Connection(unsafe { text(PQerrorMessage(self.handle)) })) }
    }

    /// Whether it can take a new transaction.
    pub fn is_idle(&self) -> bool {
        // SAFETY: the handle is this connection's.
        unsafe { PQtransactionStatus(self.handle) == PGTransactionStatusType::PQTRANS_IDLE }
    }

    /// Gives the rows of the last statement. Only a query with no parameter may have several statements.
    pub fn query(&mut self, sql: &str, parameters: &[&str]) -> Result<Vec<Row>, Fault> {
        let (sql, values) = (c_array([sql].into_iter())?, c_array(parameters.iter().copied())?);
        let (handle, mut answer) = (self.handle, Ok(Vec::new()));
        // SAFETY: the handle is this connection's, libpq copies the texts, and each result is cleared once.
        unsafe {
            let sent = match parameters.len() as i32 {
                0 => PQsendQuery(handle, sql.1[0]),
                count => PQsendQueryParams(handle, sql.1[0], count, null(), values.1.as_ptr(), null(), null(), 0),
            };
            self.check(sent == 1)?;
            while PQflush(handle) == 1 {
                self.wait(PollFlags::IN | PollFlags::OUT)?;
            }
            loop {
                while PQisBusy(handle) == 1 {
                    self.wait(PollFlags::IN)?;
                }
                let result = PQgetResult(handle);
                if result.is_null() {
                    return answer;
                }
                answer = answer.and(rows(result));
                PQclear(result);
            }
        }
    }

    /// A stopped server's system still answers for it, so no timeout of TCP's would ever come.
    fn wait(&mut self, events: PollFlags) -> Result<(), Fault> {
        // SAFETY: the socket stays open until libpq is next called.
        unsafe {
            let socket = PQsocket(self.handle);
            self.check(socket >= 0)?;
            let socket = PollFd::from_borrowed_fd(BorrowedFd::borrow_raw(socket), events);
            match poll(&mut [socket], self.patience.try_into().ok().as_ref()) {
                Ok(0) => Err(Fault::Silence),
                _ => self.check(PQconsumeInput(self.handle) == 1),
            }
        }
    }
}

/// # Safety
///
/// It must be a result that has not been cleared.
unsafe fn rows(result: *const PGresult) -> Result<Vec<Row>, Fault> {
    // SAFETY: the caller has promised it, and each position is within the result.
    unsafe {
        let field = |code: u8| text(PQresultErrorField(result, code.into()));
        let row = |row| (0..PQnfields(result)).map(|column| text(PQgetvalue(result, row, column))).collect();
        match PQresultStatus(result) {
            ExecStatusType::PGRES_COMMAND_OK | ExecStatusType::PGRES_TUPLES_OK => {
                Ok((0..PQntuples(result)).map(row).collect())
            }
            _ if field(b'C').is_empty() => Err(Fault::Connection(text(PQresultErrorMessage(result)))),
            _ => Err(Fault::Server(field(b'C'), field(b'M'))),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // SAFETY: the handle is never used again.
        unsafe { PQfinish(self.handle) }
    }
}
