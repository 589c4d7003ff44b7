//! Why a trace stopped.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reason {
    ExternalInput,
    ExternalCode,
    NoCaller,
    Entrypoint,
    EscapedFunction,
    EscapedContainer,
    Borrowed,
    ComputedString,
    DynamicKey,
    DynamicAttribute,
    Unsupported,
    Unparsed,
    Limit,
}

impl Reason {
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Reason::ExternalInput => ("external-input", "this is input from outside the program"),
            Reason::ExternalCode => ("external-code", "this comes from code outside the scan"),
            Reason::NoCaller => ("no-caller", "nothing in the scan supplies this"),
            Reason::Entrypoint => ("entrypoint", "this is a parameter of an entry point"),
            Reason::EscapedFunction => {
                ("escaped-function", "the function is handed to code that may call it with anything")
            }
            Reason::EscapedContainer => ("escaped-container", "the container is handed to code that may change it"),
            Reason::Borrowed => ("borrowed", "this may be changed in place, through a mutable reference"),
            Reason::ComputedString => ("computed-string", "this string is computed from parts that are not all known"),
            Reason::DynamicKey => ("dynamic-key", "this key cannot be traced"),
            Reason::DynamicAttribute => ("dynamic-attribute", "this attribute can be set by code that is not followed"),
            Reason::Unsupported => ("unsupported", "the tracer does not follow this form"),
            Reason::Unparsed => ("unparsed", "this code did not parse"),
            Reason::Limit => ("limit", "the trace reached its limit of depth or size here"),
        }
    }

    /// The name in reports.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What to tell the reader at the place where the trace stopped.
    pub fn meaning(self) -> &'static str {
        self.words().1
    }
}
