import { note } from "outside";

export const KEY = "phase";
export const LEVELS = ["low", "high"] as const;

export enum Level {
  Low = "low",
  High = "high",
}

export function move(site: number, to: string): void {
  note(site, to);
}

export interface Ticket {
  state: string;
}

export function show(site: number, ticket: Ticket): void {
  note(site, ticket.state);
}
