import { type BadgeColour, parseOrderMessage, statusToColour } from "./semantics.js";

export interface Badge {
  text: string;
  colour: BadgeColour;
}

export function badge(response: string): Badge {
  const { status } = parseOrderMessage(JSON.parse(response));
  return { text: status.replace("_", " "), colour: statusToColour(status) };
}
