//! oxc and tree-sitter, which `--parse-all` chooses, must lower TypeScript to the same IR.

use vocable_tests::Project;

/// Valid code that tree-sitter cannot read, so a file that ends in it has a hole unless oxc has read all of it.
const ONLY_FOR_OXC: &str = "class Last { static accessor last = 1; }\n";

fn ir(path: &str, code: &str, flags: &[&str]) -> String {
    let project = Project::new(&[(path, code)]);
    project.run(&[&["debug", "ir", path], flags].concat()).stdout
}

fn has_hole(ir: &str) -> bool {
    ir.lines().any(|line| line.starts_with("hole "))
}

#[track_caller]
fn check(path: &str, code: &str) {
    let (quick, reference) = (ir(path, code, &[]), ir(path, code, &["--parse-all"]));
    assert!(reference.contains("top level") && !has_hole(&reference), "{reference}");
    quick.lines().zip(reference.lines()).for_each(|(quick, reference)| assert_eq!(quick, reference));
    assert_eq!(quick.len(), reference.len());

    let marked = match code.split_once("</script>") {
        Some((script, rest)) => format!("{script}{ONLY_FOR_OXC}</script>{rest}"),
        None => format!("{code}{ONLY_FOR_OXC}"),
    };
    assert!(has_hole(&ir(path, &marked, &["--parse-all"])), "the mark no longer tells the parsers apart");
    assert!(!has_hole(&ir(path, &marked, &[])), "oxc gave up");
}

#[test]
fn expressions() {
    check(
        "app.ts",
        r#"#!/usr/bin/env node
"use strict";
const é = 'ü', texts = ['a\n', "b", `c`, `d${é}e${1, 2}`, tag`f${é}`, a.b`g`], gaps = [, a, , ...b, , ];
const scalars = [1, -1, +2, 0x1f, 1n, 1e3, true, false, null, undefined, /\s+/g, /[/]/, this, import.meta.url];
const row = { a, 'b': 1, 2: c, [ d /* key */ ]: e, ...f, g() {}, async *h() { yield; yield* i; }, get: 1, __proto__: j };
const lens = { get k() { return 'k'; }, set k(value) { seen = value; }, async [l]() {}, m: function m() { return m; } };
a.b?.c?.[d = 1]?.(e += 1, ...f)!.g;
new A; new B(); new C.D<E>(f, ...g); h<I>(j); k?.<L>(m); const made = n<O>;
import('./lazy'); import(name, { with: { type: 'json' } }); const { z: zod } = require('zod');
x = a /* one */ + // two
  b * c ** d - e % f; x = a && b || (c ?? d); x = a ? b : c ? d : e; x = (a, b, c);
x = [a < b, a.length >= 2, a === 'b', a != null, a in b, a instanceof B, typeof a === 'string', a.indexOf(b) !== -1];
x = [!a, ~a, void 0, delete a.b, a++, --a.b, a << 1, a >>> 2, a & b, list.some((it) => it === a)];
a += 'b'; a.b ||= 'c'; a[b] ??= 'd'; (a) &&= 'e'; a! = 'f'; (a as B).c = 'g'; (a as B) = 'h';
[a, , b.c = 1, ...d] = e; ({ a, b = 1, c: d.e, [f]: [g] = [], ...h } = i);
x = [a as B, ['a'] as const, a satisfies B, <B>a, <const>['b'], a as unknown as B[]];
x = [a => a, async a => await a, (a, b = 'b', ...c) => { return a; }, async <T,>({ a }: T): Promise<T> => ({ a })];
x = [function () { return arguments; }, async function* named() { new.target; }, class {}, class Own extends Base { a = Own; }];
module.exports.a = exports.b = function () {};
"#,
    );
}

#[test]
fn statements() {
    check(
        "app.js",
        r#"var a, b = 1; let { c, d = 'd', e: [f, , g = 'g', ...h], 'i': i, [j]: k = 1, ...l } = m
if (a) b(); else if (c) { d() } else ;
switch (typeof a) { case 'string': case 'b': f(); break; default: { g() } case 'c': function inner() {} }
switch (f()) { case 1: }
outer: for (let i = 0, n = 1; i < n; i++, n--) { for (;;) { continue outer; } }
for (a = 0; ; ) break
for (const [key, value] of Object.entries(a)) b = key
for (var key in a) {}
for (a.b of c) ;
for await (const { a } of b) c(a)
while (a) { debugger }
do a(); while (b)
block: { break block }
try { throw new Error('a') } catch ({ message }) { a = message } finally { b() }
try {} catch {}
function* numbers(a, { b } = {}, [c], ...d) { 'use strict'; return }
async function later() { return await a, b }
"#,
    );
}

#[test]
fn classes() {
    check(
        "app.ts",
        r#"import { Entity, Column } from 'typeorm';
@Entity('rows') export class Row<T extends Base = Base> extends a.Base<T> implements One, b.Two<T> {
  @Column({ enum: ['a', 'b'], default: 'a' }) kind!: string;
  static readonly ALL = ['a'] as const; #own = 'own'; declare later?: 'b'; ['computed']: number = 1; 'quoted' = 2
  accessor held = 'held';
  [key: string]: unknown;
  static { Row.ready = true; }
  constructor(private a: string, readonly b = 'b', @Inject() c?: C) { super(a); }
  over(a: 'a'): void;
  over(this: Row, a: string) { return super.over(this.#own); }
  @Get() /* between */ @a.b public async handle(@Body() body: Body) {}
  static get one(): 'one' { return 'one'; }
  set two(value) {}
  *[Symbol.iterator]() {}
  #hidden() { return #own in this; }
};
export @sealed class After {}
@sealed class Local {}
export abstract class Shape { abstract kind: string; protected abstract area(unit: 'cm'): number; }
@sealed export default class Main {}
"#,
    );
}

#[test]
fn types() {
    check(
        "app.ts",
        r#"type Plain = [any, unknown, never, void, object, string, number, bigint, boolean, symbol, null, undefined, this];
type Literal = 'a' | 1 | -1 | true | `b` | `${Kind}` | `c${Kind}`;
type Leading =
  | 'a'
  | ('b' | 'c');
type Both = A & B & { c: 'c' }; type Spelt = Kind & string; type One = | 'a'; type Led = & A & B;
type Named = [A, a.B, a.b.C<D, 'e'>, A[], A['b'], A[number], A[keyof A], keyof A, readonly A[]];
type Query = [typeof a, typeof a.b.c, (typeof a)[number], keyof typeof a, typeof a<B>];
type Imported = import('./other').Kind;
type Tuples = [[a: A, b?: B], [A?, ...B[]], [first: A, ...rest: B[]]];
type Calls = [(a: A, b?: B, ...c: C[]) => D, <T>(this: T, { a }: T) => a is 'a', new (a: A) => B, abstract new () => C];
type Chosen<T, U extends string = 'u'> = T extends (infer V extends string)[] ? V : U;
type Mapped<T> = [{ [K in Kind]: K }, { readonly [K in keyof T]?: T[K] }, { [K in Kind as `a${K}`]-?: 1 }, { [k: string]: T }];
interface Row<T> extends Base<T>, a.Other {
  a: 'a'; readonly b?: T, 'c': 1
  [Keys.d]: 'd';
  e(a: A): B; get f(): 'f'; set f(value: 'f');
  (a: A): B; new (a: A): B;
  [key: string]: unknown;
}
enum Kind { A = 'a', B = A, 'C' = 1, D, E = -1 }
const enum Fixed { A }
namespace Space { export const a = 'a'; export namespace Inner { export type B = 'b'; } }
declare const given: Kind, key: unique symbol;
declare function outside<const A>(a: A): B;
declare class Outside { a: A; b(): B; }
declare enum Far { A = 'a' }
declare module 'library' { export const a: A; }
declare global { interface Window { a: A } }
const assure = function (a: unknown): asserts a is Kind {}, sure = (a: unknown): asserts a => {};
"#,
    );
}

#[test]
fn imports_exports_and_pieces() {
    check(
        "app.ts",
        r#"import './effect';
import {} from './empty';
import a, { b, c as d, default as e, type F, 'g h' as g } from './named';
import i, * as j from './whole';
import type { K } from './types';
import data from './data.json' with { type: 'json' };
import l = require('./old');
import m = j.n.o;
export { a, b as p, d as 'q r' };
export { s, default as t } from './other';
export type { U } from './types';
export * from './all';
export * as v from './all';
export const { w, x: [y] } = j, z = 'z';
export declare const ambient: K;

export function first(kind = z) {
  return second(kind, 'é');
}
// Between two pieces.
class Second {
  kind = first();
}

export enum Kind { A = 'a' }
export default function () { return new Second(); }
"#,
    );
    check("whole.cts", "export = { a: 'a' };\n");
    check("named.ts", "export default async function named() {}\n");
    check("class.ts", "export default class extends Base {}\n");
    check("value.ts", "export default { a: 'a' } satisfies A;\n");
    check(
        "given.d.ts",
        "export const given: 'a';\nexport default interface Row { a: 'a' }\nexport as namespace Rows;\n",
    );
}

#[test]
fn jsx() {
    check(
        "app.tsx",
        r#"const page = (
  <>
    <Row<Kind> kind="a&amp;b" on data-a='c' xlink:href="d" key={id} inner=<b /> { ...rest }>
      Text &nbsp;&#38; more {/* nothing */} {a ? <a.b.C /> : <this.D />}
      {...children}
    </Row> <my-tag style={{ color: 'red' }}></my-tag>
    <Select onValueChange={(it) => set(it)}>
      <SelectItem value="a">A</SelectItem>
      <SelectItem value="b" disabled />
    </Select>
  </>
);
"#,
    );
}

#[test]
fn a_component() {
    check(
        "App.vue",
        r#"<script setup lang="ts">
const props = defineProps<{ kind: Kind }>();
const LIMIT = 'a';
let open = ref('é');
</script>
<template>
  <Row v-for="(it, at) in rows" :kind="it.kind ?? 'é'" @pick="open = 'b'; close(at)" #default="{ a }">é{{ a + open }}</Row>
</template>
"#,
    );
}

/// oxc recurses at each of these, and backtracks at the last few.
#[test]
fn what_is_too_much_for_oxc_is_left_to_tree_sitter() {
    let deep = ["(", "[", "{a:", "`${", "!", "new ", "a=>", "a?a:", "a as [", "<a>", "class{a=", "(/*)*/"];
    let slow = ["a<", "a<(b=", "(a=", "a as({b="];
    let codes = (deep.iter().flat_map(|it| [it.repeat(9_000), it.repeat(100_000)]))
        .chain(slow.iter().flat_map(|it| [it.repeat(60), it.repeat(3_000)]));
    let project = Project::new(&[]);
    for (rank, code) in codes.enumerate() {
        project.write(&format!("app{rank}.tsx"), format!("row.phase = {code}\n"));
    }
    let (quick, reference) = (project.run(&[]), project.run(&["--parse-all"]));
    assert!(quick.stdout.contains("unparsed-code") && !quick.stderr.contains("panicked"), "{}", quick.stderr);
    assert_eq!(quick.stdout, reference.stdout);
}
