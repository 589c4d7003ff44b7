export type Phase = "v0";

export interface Order {
  stage: string;
  step?: Phase;
}

export interface Memo {
  stage: string;
  isMemo: true;
}

export const order = (): Order => ({ stage: "v0" });
export const memo = (): Memo => ({ stage: "", isMemo: true });

export class Box<T> {
  constructor(public value: T) {}

  get(): T {
    return this.value;
  }

  map<U>(change: (value: T) => U): Box<U> {
    return new Box(change(this.value));
  }
}

export function first<T>(items: readonly T[]): T {
  return items[0];
}

export function each<T>(items: Iterable<T>, act: (item: T) => unknown): void {
  for (const item of items) act(item);
}

export function patch(order: Order, fields: { stage?: string }): void {
  Object.assign(order, fields);
}

export function keep(order: Order): Order {
  return order;
}
