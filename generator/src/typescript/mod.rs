//! TypeScript with only syntax that can be erased. It has no dependencies, unless it is asked for zod's schemas.

mod function;
mod record;
mod support;
mod vocabulary;
mod zod;

use vocable_semantics::{Language, Problem};

use crate::NOTICE;
use crate::arms::Function;
use crate::names::{self, Reader};
use crate::plan::Plan;
use crate::text::{prose, put};

pub(crate) fn file(plan: &Plan) -> Result<String, Vec<Problem>> {
    let mut blocks = support::blocks(plan);
    blocks.extend(plan.vocabularies.iter().map(|it| vocabulary::strict(it)));
    blocks.extend(Function::all(plan).iter().map(function::function));
    blocks.extend(plan.records.iter().map(|it| record::record(plan, it, Reader::Strict)));
    if plan.options.tolerant {
        blocks.extend(plan.vocabularies.iter().map(|it| vocabulary::tolerant(it)));
        blocks.extend(plan.records.iter().map(|it| record::record(plan, it, Reader::Tolerant)));
    }
    if plan.options.zod {
        blocks.extend(zod::schemas(plan)?);
    }
    Ok(format!("// {NOTICE}\n\n{}", blocks.join("\n")))
}

fn comment(out: &mut String, indent: &str, text: &str) {
    // An `@` would start a tag, and some tags steer the compiler.
    match &prose(&text.replace("*/", "*\\/").replace('@', "\\@"))[..] {
        [] => {}
        [only] => put!(out, "{indent}/** {only} */"),
        lines => {
            put!(out, "{indent}/**");
            lines.iter().for_each(|line| put!(out, "{}", format!("{indent} * {line}").trim_end()));
            put!(out, "{indent} */");
        }
    }
}

fn parser(name: &str) -> String {
    names::of_parser(name, Language::TypeScript)
}
