/** Crash-safe turns for agents. A thin client of `vocable-runtime serve`, which holds every rule. */

export * as agent from "./agent.js";
export { EffectRefusedError, type Host, type Provider, type Work } from "./attempt.js";
export { VocableError } from "./connection.js";
export type { LoopOptions, Looped, Turn } from "./loop.js";
export { type Applied, type Options, Runtime, type Settings } from "./runtime.js";
